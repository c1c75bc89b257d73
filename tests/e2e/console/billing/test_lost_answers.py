"""Pressing again after a change has arrived and its answer has not."""

from playwright.async_api import expect

from tests.e2e.console.billing.steps import invoiced
from tests.e2e.console.data import fresh
from tests.support.builders import line
from tests.support.site import eventually
from tests.webhooks.receiver import create_webhook

NO_ANSWER = "The server did not answer"


async def answer_in_vain(console, label):
    async def lose(route):
        if '"mutation ' not in route.request.post_data:
            return await route.continue_()
        await route.fetch()
        return await route.abort("timedout")

    await console.page.route("**/graphql", lose)
    await console.answer(label)
    await expect(console.dialog).to_contain_text(NO_ANSWER)
    await console.page.unroute("**/graphql")


async def test_a_new_schedule_is_not_saved_over_a_colleagues_edit(console, api):
    await console.sign_in(api, "schedules")
    await console.press("New schedule")
    await answer_in_vain(console, "Save")
    (made,) = (await api.call("schedules", "nodes { key }")).nodes
    await api.do("saveSchedule", input={"key": made.key, "label": "Theirs"})
    await console.answer("Save")
    await expect(console.row("Theirs")).to_be_visible()

    await console.press("New schedule")
    await console.field("Name").fill("First")
    await answer_in_vain(console, "Save")
    await console.field("Name").fill("Second")
    await console.answer("Save")
    await console.shows("Your earlier save did arrive")
    stored = (await api.call("schedules", "nodes { label }")).nodes
    assert sorted(each.label for each in stored) == ["First", "Theirs"]


async def test_a_webhook_its_new_secret_and_a_key_are_made_once(console, site, api):
    async def stored_secrets():
        await console.shows("The secret is ready")
        shown = await console.field("Secret").input_value()
        await console.answer("Close")
        ((present, previous),) = await site.sql(
            "select secret, previous_secret from webhooks where url = $1", url
        )
        assert shown == present
        return present, previous

    url = f"{site.url}/once"
    await console.sign_in(api, "webhooks")
    await console.button("New webhook").first.click()
    await console.field("Address").fill(url)
    await answer_in_vain(console, "Save webhook")
    await console.answer("Save webhook")
    held, _ = await stored_secrets()

    (hook,) = (await api.call("webhooks", "nodes { id }")).nodes
    await console.go(f"webhooks/{hook.id}")
    await console.press("New secret")
    await answer_in_vain(console, "Make secret")
    await console.page.reload()
    await console.press("New secret")
    await console.answer("Make secret")
    assert (await stored_secrets())[1] == held

    await console.go("keys")
    await console.press("New key")
    await console.field("User name").fill("anna")
    await answer_in_vain(console, "Make key")
    await console.answer("Make key")
    await console.shows("made the key of anna that ends in")
    await console.answer("Cancel")
    await expect(console.row("anna")).to_have_count(1)
    await console.press("New key")
    await console.field("User name").fill("anna")
    await console.answer("Make key")
    await console.shows("The key is ready")


async def test_a_document_is_sent_again_once(console, site, api, inbox):
    (invoice,) = await invoiced(api)
    site.start_worker(delivers=True)
    sent = console.dialog.get_by_text("Sent", exact=True)
    await console.sign_in(api, f"documents/{invoice.id}")
    await console.press("Send")
    await console.answer("Send")
    await expect(sent).to_have_count(1)
    await console.field("Send it again").check()
    await answer_in_vain(console, "Send")

    async def has_arrived():
        return (await api.call("document", "mail { status }", id=invoice.id)).mail.status == "DELIVERED"

    await eventually(has_arrived)
    await console.answer("Send")
    await expect(sent).to_have_count(2)
    await expect(console.dialog).not_to_contain_text(NO_ANSWER)
    assert (await api.call("document", "mails { totalCount }", id=invoice.id)).mails.totalCount == 2

    await console.field("Send it again").check()
    await console.answer("Send")
    await expect(sent).to_have_count(3)
    assert len(inbox.recipients) == 3


async def test_a_deletion_that_has_arrived_counts_as_done(console, site, api):
    hook_id, _ = await create_webhook(api, site.url)
    await console.sign_in(api, f"webhooks/{hook_id}")
    await console.press("Delete")
    await answer_in_vain(console, "Delete webhook")
    await console.answer("Delete webhook")
    await expect(console.page.get_by_role("heading", level=1)).to_have_text("Webhooks")


async def test_a_batch_is_deleted_only_as_it_was_seen_and_then_its_page_goes(console, site, api):
    late, never = fresh("SO-2", line(item="RICE")), fresh("SO-3", line(item="SALT"))
    batch = await api.convert([*await api.stocked(fresh("SO-1")), *await api.save(late, never)])
    await console.sign_in(api, f"batches/{batch.id}")
    await console.press("Delete")
    await expect(console.dialog).to_be_visible()
    await api.stocked(late)
    await api.do("retryFailedLines", batchId=batch.id)
    await site.work()
    assert (await api.call("batch", "status", id=batch.id)).status == batch.status
    await console.answer("Delete batch")
    await console.shows("was changed after you opened it", "has converted 2 lines")

    await api.do("deleteBatch", batchId=batch.id)
    await console.answer("Go back")
    await expect(console.page.get_by_role("heading", level=1)).to_have_text("Batch not found")
