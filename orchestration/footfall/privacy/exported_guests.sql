-- A device is a guest for as long as it has an anonymous session.
delete from new_guests
where
    meta_ref in (from theirs)
    or (
        visitor_id is not null
        and (_export, meta_ref) in (
            select _export, meta_guest_ref from old_sessions except select _export, meta_guest_ref from new_sessions
        )
    );

update new_guests set contact_id = if(visitor_id is null, meta_ref, null) where contact_id in (from theirs);

-- A session that passed from them to somebody else needs that guest, who goes into the file that had theirs.
insert into new_guests by name
select
    sessions._export,
    min(former._key) as _key,
    sessions.meta_guest_ref as meta_ref,
    if(sessions.contact_id is null, 'VISITOR', 'CUSTOMER') as type,
    map([], []) as bxt,
    map([], []) as ext,
    min(sessions.core_started_at) as core_first_seen_at,
    max(sessions.core_ended_at) as core_last_seen_at,
    min(sessions.meta_client_key) as meta_client_key,
    min(sessions.core_started_at) as meta_created_at,
    max(sessions.core_ended_at) as meta_modified_at,
    sessions.contact_id,
    if(sessions.contact_id is null, sessions.visitor_id, null) as visitor_id
from new_sessions as sessions
inner join old_sessions as before on sessions._export = before._export and sessions._key = before._key
inner join old_guests as former on before._export = former._export and before.meta_guest_ref = former.meta_ref
anti join new_guests as guests on sessions._export = guests._export and sessions.meta_guest_ref = guests.meta_ref
where sessions.meta_guest_ref <> before.meta_guest_ref
group by all;
