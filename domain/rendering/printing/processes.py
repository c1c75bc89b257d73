"""Typesetters are processes of their own, which leave the API's GIL alone and can be ended at any moment."""

import asyncio
import pickle
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from subprocess import PIPE

import structlog

from domain.basics.errors import ProcessLost
from domain.rendering.printing.failure import failure
from domain.rendering.printing.protocol import ANSWER_LENGTH, BEGUN, Job, Outcome, Printable

IDLE_SECONDS = 60
JOBS_IN_A_LIFE = 1_000  # Whatever a library leaks stays bounded.

_IMPORT_ROOT = Path(__file__).parents[3]
_JOB = "makes PDFs"
_COMPLAINT_BYTES = 4_096
_DOCUMENTS_IN_STEP = 25
_READ_BYTES = 1 << 18

OnProgress = Callable[[int], Awaitable[object]]  # told how many documents it has come to

log = structlog.get_logger()


class Typesetters:
    """Starting one costs ten small prints, so each waits a while for more, and `kept` wait for good."""

    def __init__(self, niceness: int, kept: int = 0) -> None:
        self._niceness, self._kept = niceness, kept
        self._idle: dict[_Typesetter, asyncio.TimerHandle] = {}

    async def do(
        self, job: Job, printables: Sequence[Printable], on_progress: OnProgress | None = None
    ) -> list[Outcome]:
        """Cancelling the call ends the work. If its process is killed, a new one has one more try."""
        try:
            return await self._do(self._take(), job, printables, on_progress)
        except ProcessLost as lost:
            log.warning("typesetter_lost", cause=str(lost.__cause__ or "killed"))
            return await self._do(None, job, printables, on_progress)

    async def _do(
        self,
        idle: "_Typesetter | None",
        job: Job,
        printables: Sequence[Printable],
        on_progress: OnProgress | None,
    ) -> list[Outcome]:
        typesetter = idle or await _Typesetter.start(self._niceness)
        try:
            outcomes = await typesetter.do(job, printables, on_progress)
        except BaseException:
            await typesetter.abandon()
            raise
        if typesetter.jobs_done < JOBS_IN_A_LIFE:
            loop = asyncio.get_running_loop()
            self._idle[typesetter] = loop.call_later(IDLE_SECONDS, self._dismiss, typesetter)
        else:
            typesetter.kill()
        return outcomes

    def _take(self) -> "_Typesetter | None":
        while self._idle:
            typesetter, dismissal = self._idle.popitem()
            dismissal.cancel()
            if typesetter.is_alive:
                return typesetter
        return None

    def _dismiss(self, typesetter: "_Typesetter") -> None:
        if len(self._idle) > self._kept:
            del self._idle[typesetter]
            typesetter.kill()


async def _read(stream: asyncio.StreamReader, length: int) -> bytes:
    """In pieces, since the stream would hold a large file twice."""
    content = BytesIO()
    while missing := length - content.tell():
        content.write(await stream.readexactly(min(missing, _READ_BYTES)))
    return content.getvalue()


class _Typesetter:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process, self.jobs_done = process, 0
        self._life = asyncio.create_task(self._watch())

    @classmethod
    async def start(cls, niceness: int) -> "_Typesetter":
        command = [sys.executable, "-m", "domain.rendering.printing.typesetter", str(niceness)]
        try:
            process = await asyncio.create_subprocess_exec(
                *command, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=_IMPORT_ROOT
            )
        except OSError as error:
            raise ProcessLost(_JOB) from error
        return cls(process)

    @property
    def is_alive(self) -> bool:
        return self._process.returncode is None

    async def do(
        self, job: Job, printables: Sequence[Printable], on_progress: OnProgress | None
    ) -> list[Outcome]:
        asking, answers = self._process.stdin, self._process.stdout
        assert asking and answers
        for each in (job, *printables):
            if not asking.is_closing():
                asking.write(pickle.dumps(each))
            await asyncio.sleep(0)  # Pickling them all at once would stall the event loop.
        try:
            begun = 0
            while await answers.readexactly(1) == BEGUN:
                begun += 1
                if on_progress and begun % _DOCUMENTS_IN_STEP == 0:
                    await on_progress(begun)
            (length,) = ANSWER_LENGTH.unpack(await answers.readexactly(ANSWER_LENGTH.size))
            listed = pickle.loads(await answers.readexactly(length))
            outcomes = [await _read(answers, each) if isinstance(each, int) else each for each in listed]
        except asyncio.IncompleteReadError:
            raise await asyncio.shield(self._life) from None
        self.jobs_done += 1
        return outcomes

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()
        # Waiting for the process also waits for this pipe, whose end the event loop may miss.
        if (asking := self._process.stdin) and not asking.is_closing():
            asking.transport.abort()

    async def abandon(self) -> None:
        assert self._process.stdout
        self.kill()
        await self._process.stdout.read()  # It counts as running until its pipes are empty.
        await self._process.wait()

    async def _watch(self) -> Exception:
        """Says why the process ended. An event loop that ends cancels this, and so ends the process."""
        assert self._process.stderr
        complaint = b""
        try:
            while more := await self._process.stderr.read(_COMPLAINT_BYTES):
                complaint = (complaint + more)[-_COMPLAINT_BYTES:]
        except asyncio.CancelledError:
            self.kill()
            await self._process.wait()
            raise
        status = await self._process.wait()
        last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        if status < 0:
            return ProcessLost(_JOB)
        return failure(last_line or f"exit status {status}")
