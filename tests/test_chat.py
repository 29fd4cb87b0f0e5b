import pytest
from support import GPT2, SMOL, reference

from tokenizer_lib import PlaygroundError, load
from tokenizer_lib.chat import render_chat

MESSAGES = [{"role": "user", "content": "user"}, {"role": "assistant", "content": " A plum 😀"}]


@pytest.mark.parametrize("prompted", [False, True])
def test_equals_apply_chat_template(prompted):
    chat = render_chat(load(SMOL), MESSAGES, add_generation_prompt=prompted)
    expected = reference(SMOL).apply_chat_template(MESSAGES, add_generation_prompt=prompted)
    assert chat.ids == expected["input_ids"]
    assert chat.assistant_mask is None
    assert chat.prompt[chat.turn_ends[-1] :] == "<|im_start|>assistant\n" * prompted


def test_content_is_told_from_a_header_that_spells_the_same():
    chat = render_chat(load(SMOL), MESSAGES)
    (start, end), second = chat.contents
    assert chat.prompt[start - 5 : end] == "user\nuser"
    assert chat.prompt[slice(*second)] == "A plum 😀"


def test_special_tokens_are_added_once_and_the_mask_follows_the_template():
    template = (
        "{{ bos_token }}{% for m in messages %}{% if m.role == 'user' %}{{ m.content }}"
        "{% else %}{% generation %}{{ m.content }}{% endgeneration %}{% endif %}{% endfor %}"
    )
    chat = render_chat(load(GPT2, add_bos_token=True), MESSAGES, chat_template=template)
    assert chat.ids.count(50256) == 1
    assert chat.assistant_mask == [0, 0, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("template", "message"),
    [
        (None, "has no chat template"),
        ("a\n{% for %}", "on line 2"),
        ("a\nb\n{{ nothing.at_all }}", "on line 3: 'nothing' is undefined"),
        ("{{ raise_exception('Roles must alternate') }}", "line 1: Roles must alternate"),
        ("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}", "3 sec"),
        ("{{ 'a' * 10**10 }}", "The chat template (was stopped|crashed)"),
        ("{{ 'a' * 10**7 }}", "the limit is 5,000,000"),
    ],
)
def test_bad_templates_get_a_message(template, message):
    with pytest.raises(PlaygroundError, match=message):
        render_chat(load(GPT2), MESSAGES, chat_template=template)
