"""Where files live. VERSECUE_HOME gathers all but the cache into one folder."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import PlatformDirs


@dataclass(frozen=True)
class Places:
    config: Path  # the folder of config.toml
    data: Path
    state: Path
    cache: Path  # models and indexes: all of it can be made again

    @classmethod
    def find(cls) -> "Places":
        dirs = PlatformDirs("versecue", appauthor=False)
        if home := os.environ.get("VERSECUE_HOME"):
            folder = Path(home).expanduser().absolute()
            return cls(folder, folder, folder, dirs.user_cache_path)
        return cls(dirs.user_config_path, dirs.user_data_path, dirs.user_state_path, dirs.user_cache_path)

    @property
    def settings_file(self) -> Path:
        return self.config / "config.toml"

    @property
    def socket(self) -> Path:
        return self.state / "versecue.sock"

    @property
    def journal(self) -> Path:
        return self.state / "journal"

    @property
    def bibles(self) -> Path:
        return self.data / "bibles"

    @property
    def notes(self) -> Path:
        return self.data / "notes"

    @property
    def themes(self) -> Path:
        return self.config / "themes"
