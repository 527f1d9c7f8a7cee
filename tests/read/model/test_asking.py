"""What holds for every kind of request."""

import pytest

import kit
from tests.fake_provider import says
from tests.link.documents.files import folder
from tests.link.documents.test_model_and_privacy import LICENCE
from tests.read.documents.drawing import pdf
from tests.read.letters.reviewing import ODD_LETTER, ODD_REPLY
from tests.read.letters.test_model import MEMO, memo_reply, report
from tests.read.model.samples import HOLD_FILE, HOLD_FILE_REPLY

REQUESTS = {
    "hold file": ({"a.txt": HOLD_FILE.text}, HOLD_FILE_REPLY),
    "letter": ({"a.txt": ODD_LETTER}, ODD_REPLY),
    "memo": (report(MEMO), memo_reply("workers_comp")),
    "document": ({"a.pdf": pdf(LICENCE)}, {"party": "Tarn Glass"}),
}


def problems_of(files):
    return kit.load(folder("in", files), reader="model", regime="standard").problems


@pytest.mark.parametrize("name", REQUESTS)
def test_a_prompt_that_the_server_cut_short_is_reported(serve, name):
    files, reply = REQUESTS[name]
    serve(says(reply, usage={"prompt_tokens": 20, "completion_tokens": 50}))
    assert any("may have seen only a part" in problem.message for problem in problems_of(files))


@pytest.mark.parametrize("name", REQUESTS)
def test_a_reply_that_is_no_json_is_asked_for_again(serve, name):
    files, reply = REQUESTS[name]
    provider = serve(says("Certainly."), says(reply))
    assert "model_failed" not in [problem.code for problem in problems_of(files)]
    assert len(provider.requests) == 2
