"""The process that makes PDFs. It answers one job after another, until its input ends."""

import os
import pickle
import sys

from typst import TypstError

from domain.rendering.printing.engine import expect_new_fonts
from domain.rendering.printing.failure import PrintFailed, failure
from domain.rendering.printing.pdfs import make_pdf, make_separate_pdfs
from domain.rendering.printing.protocol import ANSWER_LENGTH, BEGUN, DONE, Job, Outcome, Printable


def main() -> None:
    os.nice(int(sys.argv[1]))
    os.environ["RAYON_NUM_THREADS"] = "2"  # typst would take every core, and memory for each.
    asked = sys.stdin.buffer
    while asked.peek(1):  # type: ignore[union-attr]
        job: Job = pickle.load(asked)
        _answer(_outcomes(job, [pickle.load(asked) for _ in range(job.size)]))


def _answer(outcomes: list[Outcome]) -> None:
    listed = pickle.dumps([len(each) if isinstance(each, bytes) else each for each in outcomes])
    pdfs = [each for each in outcomes if isinstance(each, bytes)]
    sys.stdout.buffer.writelines([DONE, ANSWER_LENGTH.pack(len(listed)), listed, *pdfs])
    sys.stdout.buffer.flush()


def _outcomes(job: Job, printables: list[Printable]) -> list[Outcome]:
    expect_new_fonts()
    if not job.is_one_file:
        return make_separate_pdfs(job.report, printables, job.logos)
    try:
        return [make_pdf(job.report, [each.document for each in printables], job.logos, _report_begun)]
    except PrintFailed as refusal:
        return [refusal]
    except TypstError as error:
        return [failure(error)]


def _report_begun() -> None:
    sys.stdout.buffer.write(BEGUN)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
