"""Settings, from BATCHWRIGHT_… environment variables."""

from pathlib import Path
from typing import Annotated, Literal, Self

from platformdirs import user_data_path
from pydantic import Field, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from graph.transport.limits import REQUESTS_PER_SECOND

PREFIX = "BATCHWRIGHT_"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True)

    database_url: Annotated[str, Field(pattern=r"^postgres(ql)?://")] | None = None
    redis_url: Annotated[str, Field(pattern=r"^(rediss?|unix)://")] | None = None
    data_dir: Path = user_data_path("batchwright")
    lease_seconds: float = Field(default=30, ge=1, le=3_600)
    backoff_seconds: float = Field(default=120, gt=0, le=3_600)
    allowed_origins: Annotated[tuple[str, ...], NoDecode] = ()
    requests_per_second: int = Field(default=REQUESTS_PER_SECOND, ge=1)
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @field_validator("allowed_origins", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @model_validator(mode="after")
    def _both_urls_or_neither(self) -> Self:
        if (self.database_url is None) != (self.redis_url is None):
            raise ValueError(
                f"set both {PREFIX}DATABASE_URL and {PREFIX}REDIS_URL, or neither for embedded servers"
            )
        return self
