-- How people are recognised without an id. The models and erasure share these.

-- The keys in the order in which they are tried: identifiers, then the e-mail address. Identifiers are a JSON list
-- of provider and id, a JSON object of ids by provider, or text separated by semicolons.
create or replace macro contact_keys(identifiers, email) as
    list_concat(
        list_sort(
            case try(json_type(identifiers))
                when 'ARRAY' then [
                    coalesce(concat(one ->> 'provider', ':') || (one ->> 'id'), one ->> '$')
                    for one in json_extract(identifiers, '$[*]')
                ]
                when 'OBJECT' then [
                    one[1] || ':' || one[2] for one in list_zip(json_keys(identifiers), identifiers ->> '$.*')
                ]
                else [nullif(trim(one), '') for one in string_split(identifiers, ';')]
            end
        ),
        [if(contains(email, '@'), 'email ' || lower(email), null)]
    ).filter(lambda candidate: candidate is not null);

-- The id of a contact that nobody has sent.
create or replace macro made_up_id(key) as 'contact-' || md5(key)[:16];
