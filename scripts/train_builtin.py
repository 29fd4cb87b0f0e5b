"""Train the `builtin` tokenizer: `python scripts/train_builtin.py`.

It learns from the shipped translations of the Universal Declaration of Human Rights and from
this project's own samples, so it can be made again with no network.
"""

import json
import tomllib

from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from tokenizer_lib.analysis import udhr
from tokenizer_lib.paths import ASSETS

VOCABULARY_SIZE = 4096
# Like the tokenizers it stands in for, it has seen far more English than anything else.
ENGLISH_WEIGHT = 10
END = "<|endoftext|>"


def corpus() -> list[str]:
    samples = tomllib.loads((ASSETS / "samples.toml").read_text(encoding="utf-8"))
    translations = udhr.translations()
    codes = [*udhr.WIDELY_SPOKEN, *[udhr.ENGLISH] * ENGLISH_WEIGHT]
    articles = [article for code in codes for article in translations[code].articles]
    return [*articles, *samples.values()]


def main() -> None:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.post_processor = processors.ByteLevel(trim_offsets=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=VOCABULARY_SIZE,
        min_frequency=2,
        special_tokens=[END],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(corpus(), trainer)
    folder = ASSETS / "builtin"
    folder.mkdir(exist_ok=True)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    settings = {"bos_token": END, "eos_token": END}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings) + "\n")


if __name__ == "__main__":
    main()
