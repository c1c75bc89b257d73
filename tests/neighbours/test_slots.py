import asyncio

from db.core.slots import Slots


async def test_owners_alternate_however_much_one_has_waiting():
    slots, served = Slots(each=1, total=1), []

    async def work(owner):
        async with slots.one_for(owner):
            served.append(owner)
            await asyncio.sleep(0)

    await asyncio.gather(*map(work, "aaaabbc"))

    assert "".join(served) == "abcabaa"


async def test_work_that_is_cancelled_gives_back_its_slot_or_its_place_in_the_queue():
    slots = Slots(each=1, total=1)

    async def hold(owner, seconds):
        async with slots.one_for(owner):
            await asyncio.sleep(seconds)

    abandoned = [asyncio.create_task(hold(owner, 3_600)) for owner in "aab"]
    await asyncio.sleep(0)
    for task in abandoned:
        task.cancel()

    await asyncio.wait_for(asyncio.gather(hold("a", 0), hold("b", 0)), 10)
    assert all(task.cancelled() for task in abandoned)
