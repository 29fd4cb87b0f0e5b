"""Get a tokenizer's files from the Hugging Face Hub, through the cache that transformers uses."""

import io
import time
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub import constants, errors
from huggingface_hub.file_download import repo_folder_name
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]
from tqdm import tqdm

from tokenizer_lib import catalog
from tokenizer_lib.downloads import OnProgress, Progress, unreachable, watch_download
from tokenizer_lib.errors import LoadError
from tokenizer_lib.limits import (
    CONNECT_SECONDS,
    MAX_UPLOAD_BYTES,
    STALLED_DOWNLOAD_SECONDS,
    check_limit,
)
from tokenizer_lib.recipes import CONFIG_FILES, is_tokenizer_file

_SETTINGS = "tokenizer_config.json"
_RETRY_SECONDS = 15

lend_token = True
"""Whether the owner's Hugging Face token may be sent. The server turns it off beyond loopback."""
_silent_since = float("-inf")


def split_spec(spec: str) -> tuple[str, str | None]:
    repo, _, revision = spec.partition("@")
    try:
        validate_repo_id(repo)
        valid = ".." not in revision and not revision.startswith(("/", "\\"))
    except errors.HFValidationError:
        valid = False
    if not valid:
        raise LoadError(
            f'"{spec}" is not a tokenizer\'s name or a Hub ID such as openai-community/gpt2.'
            + catalog.suggestion(spec),
            "not-found",
        )
    return repo, revision or None


def cached_snapshot(spec: str) -> Path | None:
    """The cached folder, if it holds the whole tokenizer. Never touches the network."""
    repo, revision = split_spec(spec)

    def look_up(name: str) -> Any:
        return huggingface_hub.try_to_load_from_cache(repo, name, revision=revision)

    # Without its settings, a cased BERT would load and lowercase.
    if look_up(_SETTINGS) is None:
        return None
    for name in (_SETTINGS, "config.json", "tokenizer.json"):
        if isinstance(found := look_up(name), str):
            folder = Path(found).parent
            names = {each.name for each in folder.iterdir() if is_tokenizer_file(each.name)}
            vocabulary = names.difference(CONFIG_FILES)
            is_whole = vocabulary - {"merges.txt"} or look_up("tokenizer.json") is not None
            return folder if is_whole else None
    return None


def snapshot(spec: str, on_progress: OnProgress | None = None) -> Path:
    """The folder of the tokenizer's files, downloaded if need be."""
    if found := cached_snapshot(spec):
        return found
    names = _list_files(spec, on_progress)
    try:
        return watch_download(
            lambda progress: _download(spec, names, progress),
            spec,
            STALLED_DOWNLOAD_SECONDS,
            on_progress,
        )
    except LoadError:
        raise
    except Exception as error:
        raise _explain(spec, error, "the download broke off") from error


def _token() -> bool | None:
    return None if lend_token else False


def _list_files(spec: str, on_progress: OnProgress | None) -> list[str]:
    global _silent_since
    repo, revision = split_spec(spec)
    if time.monotonic() - _silent_since < _RETRY_SECONDS:
        raise unreachable(spec, "the Hugging Face Hub does not answer")
    try:
        info = watch_download(
            lambda _: huggingface_hub.model_info(
                repo, revision=revision, files_metadata=True, token=_token()
            ),
            spec,
            CONNECT_SECONDS,
            on_progress,
        )
    except LoadError:
        # One time-out stands for the next few, so that a page of tokenizers waits only once.
        _silent_since = time.monotonic()
        raise
    except Exception as error:
        raise _explain(spec, error, "the Hugging Face Hub cannot be reached") from error
    sizes = {
        file.rfilename: file.size or 0
        for file in info.siblings or ()
        if file.rfilename.startswith("additional_chat_templates/")
        or ("/" not in file.rfilename and is_tokenizer_file(file.rfilename))
    }
    if not sizes:
        raise LoadError(f"{spec} is on the Hub, but holds no tokenizer files.", "not-found")
    check_limit(sum(sizes.values()), MAX_UPLOAD_BYTES, spec, "bytes of tokenizer files")
    # The settings come last: their presence is what marks a download as complete.
    return sorted(sizes, key=lambda name: name == _SETTINGS)


def _download(spec: str, names: list[str], progress: Progress) -> Path:
    repo, revision = split_spec(spec)

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), file=io.StringIO(), disable=False)

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            progress.update(progress.name, int(self.n), self.total)

    for name in names:
        progress.update(f"{spec}: {name}", 0, None)
        file = huggingface_hub.hf_hub_download(
            repo, name, revision=revision, token=_token(), tqdm_class=Reporter
        )
    folder = Path(file).parents[name.count("/")]
    # The cache's own way to record that a file does not exist.
    cache = Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=repo, repo_type="model"))
    absent = cache / ".no_exist" / folder.name
    for missing in {_SETTINGS, "tokenizer.json"}.difference(names):
        absent.mkdir(parents=True, exist_ok=True)
        (absent / missing).touch()
    return folder


def _explain(spec: str, error: Exception, otherwise: str) -> LoadError:
    repo, revision = split_spec(spec)
    if isinstance(error, errors.GatedRepoError):
        remedy = (
            f"Accept its terms at huggingface.co/{repo}, then run `hf auth login` or set HF_TOKEN."
            if lend_token
            else "A shared server sends no token: upload the tokenizer's files instead."
        )
        return LoadError(f"{repo} is gated. {remedy}", "gated")
    if isinstance(error, errors.RevisionNotFoundError):
        return LoadError(f'{repo} has no branch, tag or commit "{revision}".', "not-found")
    hint = catalog.suggestion(repo)
    if isinstance(error, errors.RepositoryNotFoundError):
        message = f"The Hub has no public model {repo}. Check the spelling.{hint}"
        return LoadError(message, "not-found")
    if isinstance(error, errors.HfHubHTTPError):
        status = error.response.status_code
        if status in (401, 403, 404):
            return LoadError(
                f"The Hub refused {spec} (HTTP {status}). It may be misspelt, private, or "
                f"blocked on this network.{hint}",
                "refused",
            )
        otherwise = f"the Hub answered HTTP {status}"
    if isinstance(error, errors.OfflineModeIsEnabled):
        otherwise = "HF_HUB_OFFLINE is set"
    return unreachable(spec, otherwise)
