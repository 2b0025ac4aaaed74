-- What a site adds to Snowplow's events: the fields of its own events and entities, and the experiments among them.

-- `product` of iglu:com.acme/product/jsonschema/1-0-0, and of the column contexts_com_acme_product_1. A column's name
-- does not show where the vendor ends, so both forms drop two words.
create macro entity_name(schema) as regexp_extract(
    regexp_replace(lower(regexp_replace(schema, '/jsonschema/.*|(_\d+)+$', '')), '[./-]', '_', 'g'),
    '^(?:iglu:|contexts_)[^_]+_[^_]+_(.+)', 1
);

-- Of an object's fields the first of these, whether a loader has turned `experimentId` into `experiment_id` or not.
create macro field_of(object, names) as list_reduce(
    [given(object ->> ('/' || key)) for key in flatten([
        [key for key in json_keys(object) if replace(lower(key), '_', '') = name] for name in names
    ])],
    lambda so_far, one: coalesce(so_far, one), null::varchar
);

create table attributes as
with described as (
    select _row_id, unnest(own_data) as one from mapped.records
),

objects as (
    select
        _row_id, one.schema, one.is_event,
        unnest(if(json_type(one.data) = 'ARRAY', one.data -> '$[*]', [one.data])) as object
    from described
),

kept as (
    from objects where json_type(object) = 'OBJECT'
),

fields as (
    select
        _row_id,
        concat(if(is_event, '', entity_name(schema) || '_'), key) as name,
        -- Several entities of one kind, such as the products of a list.
        string_agg(object ->> ('/' || key), ', ' order by object) as cell
    from (select *, unnest(json_keys(object)) as key from kept)
    group by _row_id, name
),

exposures as (
    select _row_id, list(distinct struct_pack(experience_id, variant)).list_sort() as exposures
    from (
        select
            _row_id,
            field_of(object, ['experienceid', 'experimentid', 'experimentkey', 'experimentname']) as experience_id,
            field_of(object, ['variant', 'variationname', 'variantname', 'variationid', 'variantid', 'variation']) as variant
        from kept
        where contains(object::varchar, 'xperi')
    )
    where experience_id is not null and variant is not null
    group by _row_id
)

select _row_id, parameters, exposures
from (select _row_id, json_group_object(name, cell) as parameters from fields group by _row_id)
left join exposures using (_row_id);
