"""What each kind of server is sent, and the settings that choose it."""

import json
from pathlib import Path

import pytest

from kit.errors import OptionError
from kit.formats.environment import user_home
from kit.formats.text import SourceText
from kit.llm.settings import ModelSettings
from kit.policy import Policy
from kit.read.model import instructions, preview_request, prompt_for, read_with_model, reply_schema
from kit.read.options import ReadOptions
from tests.fake_provider import KEY, fails, says
from tests.read.model.samples import CORPUS, GOLD, HOLD_FILE, HOLD_FILE_REPLY

GOOD = says(HOLD_FILE_REPLY)


def previewed(monkeypatch, **settings):
    """A preview calls nothing, so a hosted provider's request can be seen here."""
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    first, _, body = preview_request(HOLD_FILE, ReadOptions()).partition("\n")
    return first.removeprefix("POST "), json.loads(body)


def nodes(schema):
    if isinstance(schema, dict | list):
        yield from [schema] if isinstance(schema, dict) else []
        for child in schema.values() if isinstance(schema, dict) else schema:
            yield from nodes(child)


@pytest.mark.parametrize("protocol", ["openai-compatible", "anthropic"])
def test_the_preview_is_the_request(serve, read, monkeypatch, protocol):
    provider = serve(GOOD, PROVIDER=protocol)
    url, body = previewed(monkeypatch)
    assert KEY not in preview_request(HOLD_FILE, ReadOptions())
    assert provider.requests == []
    read()
    (request,) = provider.requests
    assert (url, body) == (provider.url.removesuffix("/v1") + request.path, request.body)
    assert ("anthropic-version" in request.headers) is (protocol == "anthropic")


def test_a_preview_needs_no_model(monkeypatch):
    url, body = previewed(monkeypatch)
    assert (url, body["model"]) == ("<BASE_URL>/chat/completions", "<MODEL>")


@pytest.mark.parametrize(
    ("address", "fields", "kind"),
    [
        ("https://api.openai.com/v1", {"max_completion_tokens"}, "json_schema"),
        ("https://generativelanguage.googleapis.com/v1beta/openai/", {"max_tokens"}, "json_schema"),
        ("https://api.deepseek.com/v1", {"max_tokens", "thinking"}, "json_object"),
        ("http://localhost:11434/v1", {"max_tokens", "temperature"}, "json_schema"),
    ],
)
def test_each_server_gets_only_the_fields_that_it_takes(monkeypatch, address, fields, kind):
    _, body = previewed(monkeypatch, BASE_URL=address, MODEL="m")
    assert body.keys() == {"model", "messages", "response_format", *fields}
    assert body["response_format"]["type"] == kind
    assert "JSON" in body["messages"][0]["content"]


def test_anthropic_gets_no_sampling_field_and_caches_only_the_instructions(monkeypatch):
    url, body = previewed(monkeypatch, PROVIDER="anthropic", MODEL="m")
    assert url == "https://api.anthropic.com/v1/messages"
    assert body.keys() == {"model", "max_tokens", "system", "messages", "output_config"}
    assert [node["text"] for node in nodes(body) if "cache_control" in node] == [instructions(ReadOptions())]


def test_the_hosted_schema_keeps_to_both_providers_rules():
    parts = list(nodes(reply_schema(ReadOptions())))
    objects = [node for node in parts if node.get("type") == "object"]
    assert [(node["required"], node["additionalProperties"]) for node in objects] == [
        (list(node["properties"]), False) for node in objects
    ]
    assert len(objects) == 2
    assert sum("anyOf" in node for node in parts) <= 16
    assert not any(node.keys() & {"maxItems", "maxLength", "oneOf", "allOf"} for node in parts)


def test_a_local_models_bounds_leave_room_for_every_item_and_citation():
    block = "Compliance Item CI-7{0:04}\n------------------------\nFlag: expired\n\n"
    long = HOLD_FILE.text.replace("Payee Contact", "".join(map(block.format, range(150))) + "Payee Contact")
    prose = "PA-1 is held for " + ", ".join(f"CI-{number}" for number in range(40))
    needs = [(long, 155, 5), (prose, 40, 40)] + [
        (document.text, len(entry["payment"]["items"]), len(entry["payment"]["hold_cited_refs"]))
        for document, entry in zip(CORPUS, GOLD, strict=True)
    ]
    for text, items, cited in needs:
        fields = prompt_for(SourceText("file.txt", text), ReadOptions()).bounded_schema["properties"]
        assert fields["items"]["maxItems"] >= items
        assert fields["hold_cited_refs"]["anyOf"][0]["maxItems"] >= cited


def test_a_feature_that_the_server_turns_down_is_dropped_for_the_rest_of_the_run(serve):
    def fussy(request):
        if "max_tokens" in request.body:
            return fails(400, message="'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
        if "temperature" in request.body:
            return fails(400, message="Unsupported value: 'temperature'", code="unsupported_value")
        if "response_format" in request.body:
            return fails(422, message="This response_format type is unavailable now")
        return GOOD

    provider = serve(fussy, EVAL_WORKERS=1)
    assert all(reading.payments for reading in read_with_model([HOLD_FILE] * 2, ReadOptions()))
    kinds = [request.body.get("response_format", {}).get("type") for request in provider.requests]
    assert kinds == [*["json_schema"] * 3, "json_object", None, None]


def test_anthropic_falls_back_to_the_keys_in_the_prompt(serve, read):
    provider = serve(fails(400, message="The compiled grammar is too large."), GOOD, PROVIDER="anthropic")
    assert read().payment
    assert ["output_config" in request.body for request in provider.requests] == [True, False]


def test_a_local_server_needs_no_key_and_is_never_reached_through_a_proxy(serve, read, monkeypatch):
    proxy = serve(GOOD)
    provider = serve(GOOD, API_KEY="", HTTP_PROXY=proxy.url, http_proxy=proxy.url, NO_PROXY="", no_proxy="")
    read()
    assert proxy.requests == []
    assert "authorization" not in provider.requests[0].headers


def test_the_prompt_names_the_policys_classes_but_not_their_windows():
    policy = Policy.from_dict(
        {"format": 1, "classes": {"crane_permit": {"window_days": 437}}, "regimes": {"x": {}}}
    )
    text = instructions(ReadOptions(policy))
    assert "crane_permit" in text
    assert "437" not in text
    assert "$" not in text


def test_a_user_can_swap_the_instructions(home):
    (home / "prompt.txt").write_text("JSON, please. It costs $5. Regimes: $regimes")
    assert (
        instructions(ReadOptions())
        == "JSON, please. It costs $5. Regimes: standard, public_works, bonded_private"
    )
    (home / "prompt.txt").write_text("")
    with pytest.raises(OptionError, match=r"prompt\.txt: is empty"):
        instructions(ReadOptions())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_setting_says_where_it_came_from(monkeypatch, encoding):
    Path(".env").write_text(
        f"MODEL=from-file\nBASE_URL=http://localhost:1/v1/\nAPI_KEY={KEY}\nOTHER=1", encoding, newline="\r\n"
    )
    monkeypatch.setenv("MODEL", "from-shell")
    settings = ModelSettings.load()
    assert settings.described()[:4] == [
        ("PROVIDER", "openai-compatible", "default"),
        ("BASE_URL", "http://localhost:1/v1", ".env"),
        ("MODEL", "from-shell", "environment"),
        ("API_KEY", "set (never shown)", ".env"),
    ]
    assert KEY not in repr(settings) + settings.model_dump_json()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PROVIDER", "gemini"),
        ("BASE_URL", "localhost:8089"),
        ("BASE_URL", "http://localhost:port/v1"),
        ("BASE_URL", f"http://me:{KEY}@localhost/v1"),
        ("BASE_URL", f"http://localhost/v1?key={KEY}"),
        ("API_KEY", f"Bearer {KEY}"),
        ("EVAL_WORKERS", "many"),
        ("MAX_CALLS_PER_DAY", "-7"),
        ("MODEL_TIMEOUT", "nan"),
        ("MAX_OUTPUT_TOKENS", "8k"),
        ("REASONING_EFFORT", "plenty"),
    ],
)
def test_a_wrong_setting_is_named_and_not_repeated(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(OptionError, match=rf"^{name} \(environment\) must be") as raised:
        ModelSettings.load()
    assert value not in str(raised.value)


def test_a_review_without_a_model_reads_a_utf16_env_file(command, monkeypatch, tmp_path):
    monkeypatch.delenv("HOLD_REASON_HOME")
    Path(".env").write_text(f"HOLD_REASON_HOME={tmp_path / 'Données'}\r\n", "utf-16")
    assert user_home() == tmp_path / "Données"
    assert command("review", "--format", "json").json["payments"]


def test_an_env_file_that_is_not_text_is_named():
    Path(".env").write_bytes(bytes(range(256)))
    with pytest.raises(OptionError, match=r"\.env cannot be read"):
        ModelSettings.load()


@pytest.mark.parametrize(
    ("model", "host"),
    [
        ("gemma4:cloud", "ollama.com"),
        ("gpt-oss:120b-Cloud", "ollama.com"),
        ("gemma4:31b", "127.0.0.1"),
        ("cloud-helper:7b", "127.0.0.1"),
    ],
)
def test_an_ollama_cloud_model_is_not_local_though_its_address_is(serve, read, model, host):
    proxy = serve(GOOD)
    provider = serve(GOOD, MODEL=model, HTTP_PROXY=proxy.url, http_proxy=proxy.url, NO_PROXY="", no_proxy="")
    settings = ModelSettings.load()
    assert (settings.host, settings.is_local) == (host, host == "127.0.0.1")
    assert read().payment
    assert (len(provider.requests), proxy.requests) == (1, [])
