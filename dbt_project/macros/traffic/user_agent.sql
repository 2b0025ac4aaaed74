{# `known` is what `read_user_agent` gives for the agent: the families that ua-parser finds, and the kind of crawler. #}

{# One name for a browser on every system. #}
{% macro browser_of(known) -%}
    {%- set family = 'regexp_replace(' ~ known ~ ".browser, '^Mobile | (Mobile|iOS|UI/WKWebView|WebView).*', '', 'g')" -%}
    case {{ family }}
        when 'IE' then 'Internet Explorer'
        when 'Chromium' then 'Chrome'
        when 'Yandex Browser' then 'Yandex'
        else {{ family }}
    end
{%- endmacro %}


{% macro os_of(known) -%}
    case
        when {{ known }}.os in ('Mac OS X', 'Mac OS') then 'macOS'
        when {{ known }}.os = 'Chrome OS' then 'ChromeOS'
        when regexp_matches({{ known }}.os, '(?i)linux|buntu|debian|fedora|red hat|centos|suse|gentoo') then 'Linux'
        else {{ known }}.os
    end
{%- endmacro %}


{# ua-parser names a device's model, but not its kind. #}
{% macro device_of(agent, known) -%}
    case
        when regexp_matches({{ agent }}, '(?i)(smart|android|google|apple|hbb|[ _;(])[ -]?tv\b|tvos|bravia|crkey|roku|playstation|xbox|; AFT[A-Z]')
            then 'tv'
        when regexp_matches({{ agent }}, 'iPad|Tablet;|Silk/')
            or regexp_matches({{ known }}.device, 'Kindle|Tablet|Tab\b|Pad\b|SM-[PTX]\d|Lenovo TB') then 'tablet'
        when regexp_matches({{ agent }}, 'Mobi|iPhone|iPod|Opera Mini') then 'mobile'
        {#- Only a browser says `Mobile` on every phone. An app does not. #}
        when {{ known }}.os = 'Android' and regexp_matches({{ agent }}, '^Mozilla/.*Safari/') then 'tablet'
        when {{ known }}.os in ('Android', 'iOS') or regexp_matches({{ agent }}, '(?i)android|\bios\b|^okhttp/') then 'mobile'
        when {{ os_of(known) }} in ('Windows', 'macOS', 'Linux', 'ChromeOS') or contains({{ agent }}, 'X11') then 'desktop'
    end
{%- endmacro %}


{% macro is_bot(agent, known) -%}
    {%- set feed_readers = '\\brss|rss\\b|\\bfeed|netnewswire|liferea|akregator|newsb(oat|euter)|^(reeder|readkit)/|pubsub' -%}
    {%- set bot_words = 'bot(/|[;)]|$)|crawl|spider|headless|synthetics|cypress/|jsdom/|\\+(https?://|mailto:)' -%}
    {#- The lists name these for their makers' crawlers and previews. -#}
    {%- set human_apps = 'Electron/|Fluid/|SogouMobileBrowser|coccocbrowser|Freespoke/|Safari/\\S+ (Viber|Blackboard)'
        ~ '|^Podimo/.*(Android|iOS)|^WhatsApp.* Device/\\S*[A-Z]|^(XBMC|Kodi)/|bsalsa\\.com' -%}
    {%- set languages = 'http|curl|python|^java|perl|php|ruby|^node|undici|^go\\b|^(bun|deno)/|\\brest|grpc|postman|insomnia' -%}
    {%- set jobs = 'request|feed|rss|fetch|scan|check|monit|probe|health|prometheus|bench|cron\\b|schedul|preview|proxy'
        ~ '|validat|verif|analy[sz]|scrap|parser|claude|openai|google-|\\w@\\w' -%}
    case
        {#- A web server logs a dash for a request that has no agent, which no browser sends. #}
        when {{ agent }} = '-' then true
        {#- Bots that are on no list still tend to say so, or to give their owner's address. Cubot makes phones. #}
        when regexp_matches(replace(lower({{ agent }}), 'cubot', ''), '{{ bot_words }}') then true
        when regexp_matches({{ agent }}, '{{ human_apps }}') then false
        when {{ known }}.crawler = 'feed-reader' or regexp_matches({{ agent }}, '(?i){{ feed_readers }}') then true
        {#- A bot adds this to a browser's agent, a phone's too. Old browsers began with it. #}
        when regexp_matches({{ agent }}, '(?i)gecko.*\bcompatible; \w') and not contains({{ agent }}, 'MSIE') then true
        {#- The lists hold the HTTP libraries of apps, and the names of apps that also fetch previews. #}
        when regexp_matches({{ agent }}, '^Dalvik/|; wv\)|\((iPhone|iPad);.*Mobile/\w+ [^S(]') then false
        when regexp_matches({{ agent }}, '(?i)android|iphone|ipad|\bios\b|cfnetwork|^okhttp/|^dart/|midp|\bmaui\b')
            and coalesce({{ known }}.crawler, 'http-library') = 'http-library'
            and coalesce({{ known }}.device, '') <> 'Spider' then false
        when {{ known }}.crawler is not null then true
        {#- ua-parser finds a spider in any word with `bot` in it, such as a company's name in its staff's browsers. #}
        when {{ known }}.device = 'Spider' and coalesce({{ known }}.browser, '') not in ('IE', 'Edge', 'Opera') then true
        when regexp_matches({{ agent }}, 'https?://|^(?i:python|rest-client|grpc)') then true
        when regexp_matches({{ agent }}, '\bcompatible; [\w.-]+(/[\w.]+)?\)') then true
        {#- What names no system is a program if it names a language or a job. #}
        else {{ known }}.os is null and regexp_matches(lower({{ agent }}), '{{ languages }}|{{ jobs }}')
    end
{%- endmacro %}
