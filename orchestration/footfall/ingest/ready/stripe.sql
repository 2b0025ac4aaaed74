create table payments as
with read as (
    select
        *,
        case status when 'Paid' then 'paid' else word(status) end as said,
        -- A dispute takes the money for good only once it is lost.
        least(
            amount,
            abs(coalesce(refunded, 0))
            + if(dispute_status = 'LOST' or said in ('lost', 'disputelost'), abs(coalesce(disputed, amount)), 0)
        ) as given_back,
        -- In older exports `Tax` is the part of Stripe's fee that is tax, so it cannot be more than the fee.
        coalesce(tax, if(unnamed_tax > coalesce(fee, 0), unnamed_tax, 0)) + coalesce(shipping, 0) as not_goods
    from records
),

judged as (
    select
        *,
        case
            when said in ('failed', 'blocked', 'declined') then 'failed'
            when said in ('canceled', 'cancelled', 'expired', 'reversed') then 'cancelled'
            when said in ('pending', 'processing', 'incomplete', 'uncaptured') or starts_with(said, 'requires') then 'pending'
            when captured in ('FALSE', '0') then if(given_back > 0 or said = 'refunded', 'cancelled', 'pending')
            when said = 'refunded' and refunded is null then 'refunded'
            when given_back >= amount and amount > 0 then 'refunded'
            when said in (
                'paid', 'succeeded', 'refunded', 'partiallyrefunded', 'partialrefund', 'refundpending', 'disputed',
                'won', 'lost', 'disputewon', 'disputelost'
            ) then if(given_back > 0, 'partially_refunded', if(said = 'refunded', 'refunded', 'paid'))
            else status
        end as verdict
    from read
)

select
    _row_id,
    coalesce(
        _problem,
        if(starts_with(said, 'partial') and refunded is null, 'is partly refunded, and has no Amount Refunded', null)
    ) as _fault,
    order_id,
    case when order_id is not null then 'payment' end as line_id,
    ordered_at,
    as_far_as(ordered_at, case verdict when 'pending' then 0 when 'paid' then 2 else 4 end, given_back) as updated_at,
    customer_id,
    email,
    description as product_name,
    case
        when verdict <> 'partially_refunded' then amount - not_goods
        when not_goods = 0 then amount - given_back
        else round((amount - not_goods) * (1 - given_back / amount), 2)
    end::decimal(18, 4) as revenue,
    currency,
    verdict as status,
    mode = 'Test' as _is_a_test,
    coalesce(tax, shipping) is null and not_goods = 0 as _may_hold_tax
from judged;

create view mapped.order_items as from payments;

insert into mapped.hints
select counted(count(*), 'payment') || ' came from Stripe''s test mode. Use --undo if you want none.'
from payments
where _is_a_test
having count(*) > 0;

insert into mapped.hints
select 'Stripe''s export states no sales tax or shipping, so any that a payment includes is in its revenue.'
from payments
having bool_and(_may_hold_tax);
