{# Each list is tried in order: most browsers also name the ones that they descend from. #}

{% macro first_match(agent, patterns) -%}
    case
        {%- for label, pattern in patterns %}
        when regexp_matches({{ agent }}, '{{ pattern }}') then '{{ label }}'
        {%- endfor %}
    end
{%- endmacro %}


{% macro browser_of(agent) -%}
    {{ first_match(agent, [
        ('Edge', 'Edg(e|A|iOS)?/'), ('Opera', 'OPR/|OPT/|OPiOS/|Opera'), ('Samsung Internet', 'SamsungBrowser/'),
        ('Yandex', 'YaBrowser/'), ('Vivaldi', 'Vivaldi/'), ('UC Browser', 'UCBrowser/'), ('DuckDuckGo', 'DuckDuckGo/|Ddg/'),
        ('Facebook', 'FBAN/|FBAV/'), ('Instagram', 'Instagram '), ('Firefox', 'Firefox/|FxiOS/'),
        ('Chrome', 'Chrome/|CriOS/|Chromium/'), ('Internet Explorer', 'MSIE |Trident/'),
        ('Safari', 'Safari/|(iPhone|iPad).*AppleWebKit')
    ]) }}
{%- endmacro %}


{% macro os_of(agent) -%}
    {{ first_match(agent, [
        ('Windows', 'Windows'), ('iOS', 'iPhone|iPad|iPod'), ('Android', 'Android'), ('ChromeOS', 'CrOS'),
        ('macOS', 'Macintosh|Mac OS X'), ('Linux', 'Linux|X11')
    ]) }}
{%- endmacro %}


{% macro device_of(agent) -%}
    {{ first_match(agent, [
        ('tv', 'SMART-TV|SmartTV|AppleTV|CrKey|Roku|PlayStation|Xbox'), ('tablet', 'iPad|Tablet;|Kindle|Silk/'),
        ('mobile', 'Mobi|iPhone|iPod|Opera Mini'), ('tablet', 'Android'), ('desktop', 'Windows|Macintosh|X11|CrOS')
    ]) }}
{%- endmacro %}


{# Cubot makes phones. #}
{% macro is_bot(agent) -%}
    regexp_matches(
        replace(lower({{ agent }}), 'cubot', ''),
        'bot\b|bot[/_-]|crawl|spider|slurp|scrape|headless|phantomjs|lighthouse|pingdom|uptime|gtmetrix|facebookexternalhit'
        || '|bingpreview|mediapartners|google-?(other|inspectiontool|read-aloud)|chatgpt-user|ia_archiver|\+https?://'
        || '|^(curl|wget|python|go-http-client|libwww|scrapy)'
    )
{%- endmacro %}
