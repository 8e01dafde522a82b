"""Settings, read from `EVIDESK_*` variables. `docs/settings.md` describes each one."""

import json
import re
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from evidesk.errors import BadInputError

# `evidesk up` leaves its addresses here, so that other commands on the machine find its servers.
ADDRESSES_FILE = "addresses.json"
# Where in the data folder the local MLflow keeps its database.
MLFLOW_DATABASE = Path("mlflow", "mlflow.db")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="EVIDESK_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default=Path("~/.evidesk"), validate_default=True)
    database_url: str | None = None
    broker_url: str | None = None
    mlflow_url: str | None = None
    mlflow_ui_url: str | None = None
    predictor_url: str = "http://127.0.0.1:8001"
    predictor_token: str | None = None
    public_url: str | None = None
    proxies: int = Field(default=0, ge=0)

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    stances: bool = True
    glove: str | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"
    threads: int | None = Field(default=None, ge=1)
    predictor_cache_mb: int = Field(default=1536, ge=1)

    fetch_allowed_hosts: Annotated[tuple[str, ...], NoDecode] = ()
    fetch_contact: str | None = Field(default=None, pattern=r"^[ -~]{1,200}$")

    second_reader_url: str | None = Field(default=None, pattern=r"^https?://[^\s/@?#]+(/[^\s?#]*)?$")
    second_reader_model: str | None = Field(default=None, validate_default=True)
    second_reader_key: SecretStr | None = None
    # Less than a job may go without progress.
    second_reader_seconds: float = Field(default=60, gt=0, le=240)

    ratings: Annotated[tuple[str, ...], NoDecode] = Field(
        default=("True", "Mostly true", "Misleading", "False", "Unproven"), min_length=2
    )
    ranked_ratings: Annotated[tuple[str, ...], NoDecode] = Field(
        default=("True", "Mostly true", "Misleading", "False"), min_length=2
    )

    lease_seconds: float = Field(default=15, gt=0)
    max_requests: int = Field(default=256, ge=1)
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    @property
    def second_reader(self) -> str | None:
        """Where a story's text would go, as its owner is told."""
        if self.second_reader_url is None:
            return None
        address = urlsplit(self.second_reader_url)
        return f"{self.second_reader_model} at {address.scheme}://{address.netloc}"

    @field_validator("second_reader_model")
    @classmethod
    def _named(cls, model: str | None, info: ValidationInfo) -> str | None:
        if info.data.get("second_reader_url") and not model:
            raise ValueError("Name the model that the second reader's server is to use")
        return model

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().resolve()

    @field_validator("broker_url")
    @classmethod
    def _check_certificates(cls, url: str | None) -> str | None:
        """Celery checks neither the certificate nor its name unless the URL says so."""
        if not url or not url.startswith("rediss:") or re.search("ssl_cert_reqs=(none|CERT_NONE)", url):
            return url
        for name, value in (("ssl_cert_reqs", "required"), ("ssl_check_hostname", "true")):
            if f"{name}=" not in url:
                url += f"{'&' if '?' in url else '?'}{name}={value}"
        return url

    @field_validator("fetch_allowed_hosts", mode="before")
    @classmethod
    def _comma_separated(cls, hosts: Any) -> Any:
        return hosts.lower().replace(",", " ").split() if isinstance(hosts, str) else hosts

    @field_validator("ratings", "ranked_ratings", mode="before")
    @classmethod
    def _scale(cls, ratings: Any) -> Any:
        return (
            [each.strip() for each in ratings.split(",") if each.strip()]
            if isinstance(ratings, str)
            else ratings
        )


def load_settings(data_dir: Path | None = None) -> Settings:
    """The environment's settings, with the addresses of a local `evidesk up` where it names none."""
    given: dict[str, Any] = {"data_dir": data_dir} if data_dir else {}
    try:
        settings = Settings(**given)
    except ValidationError as error:
        problem = error.errors()[0]
        raise BadInputError(f"EVIDESK_{str(problem['loc'][0]).upper()}: {problem['msg']}.") from error
    try:
        addresses = json.loads((settings.data_dir / ADDRESSES_FILE).read_text())
    except (OSError, ValueError):
        return settings
    unset = {name: value for name, value in addresses.items() if name not in settings.model_fields_set}
    return settings.model_copy(update=unset)
