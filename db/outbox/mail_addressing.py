"""Reading what decides a mail's addresses."""

from collections.abc import Sequence

from db.core.statement import Statement, sql
from db.model.mails import Addressing

# It follows whole documents, so that a credit note for a part of a merged invoice goes where that went.
_ORIGINS = """with recursive chain as (
        select d.id, array[]::int[] as place, false as was_rebilled
        union all select source.id, chain.place || source.last_line, chain.was_rebilled or source.was_rebilled
        from chain, lateral (
            select s.document_id + 0 as id, max(l.number) as last_line,
                bool_or(p.was_rebilled is true) as was_rebilled
            from document_lines l join document_lines s on s.id = any(array[l.source_line_id])
            left join pools p on p.line_id = any(array[s.id])
            where l.document_id = chain.id group by 1) source)
    select coalesce(jsonb_agg(
        jsonb_build_object('account', o.account, 'buyer', o.buyer, 'was_rebilled', was_rebilled)
        order by place), '[]')
    from chain join documents o on o.id = any(array[chain.id]) where o.batch_id + 0 is null"""


def of_mails(mail_ids: Sequence[int]) -> Statement[Addressing]:
    return sql(
        f"""select m.id, m.chosen_recipients, d.account, d.buyer, a.code is not null, a.name, a.email,
            (select email from companies c where (c.tenant_id, c.code) = (d.tenant_id, d.company)),
            ({_ORIGINS})
        from mails m join documents d on d.id = any(array[m.document_id])
        left join accounts a on a.code = any(array[d.account])
            and (a.tenant_id, a.company) = (d.tenant_id, d.company)
        where m.id = any($ids)""",
        ids=mail_ids,
    ).returning(Addressing)
