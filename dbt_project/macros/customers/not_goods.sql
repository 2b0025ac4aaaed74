{# Whether a product's name, id or category reads like a charge or a correction. Most of the words also occur in the
   names of goods ("carriage clock", "owner's manual"), so where they stand matters. #}
{% macro reads_like_no_goods(label) -%}
    {%- set alone = [
        'post', 'manual', 'carriage', 'samples?', 'tax(es)?', 'tips?', 'deposit', 'pfand', 'fuel', 'diesel', 'petrol',
        'handling', 'insurance', 'misc(ellaneous)?', 'coupons?', 'coupon misc items', 'porto', 'port', 'transport', 'gst',
        '(next day|express|standard) carriage', '(sales|value added) tax'
    ] -%}
    {%- set at_the_end = [
        'postage', 'shipping', 'freight', 'delivery', 'fees?', 'charges?', 'surcharges?', 'commissions?', 'discounts?',
        'rebates?', 'adjustments?', 'rounding', 'bad debts?', 'gratuity', 'donations?', 'versand', 'rabatt', 'livraison',
        'envio', '(shipping|delivery|freight|postage) (costs?|protection|insurance|(and )?(handling|packing|packaging))'
    ] -%}
    {%- set anywhere = [
        'gift ?(card|voucher|certificate)s?', 'gasoline', 'unleaded', 'versandkosten', 'verzendkosten', 'frais de port'
    ] -%}
    regexp_full_match(
        trim(regexp_replace(strip_accents(lower({{ label }})), '[^\pL]+', ' ', 'g')),
        '{{ alone | join("|") }}|(\pL+ ){0,2}({{ at_the_end | join("|") }})|(\pL+ ){0,2}({{ anywhere | join("|") }})( \pL+){0,2}'
    )
{%- endmacro %}
