"""Install an environment file with py-rattler: rattler_env.py ENVIRONMENT_YML PREFIX"""

import asyncio
import sys
from pathlib import Path

import rattler
import yaml


async def create(environment: Path, prefix: Path) -> None:
    wanted = yaml.safe_load(environment.read_bytes())
    records = await rattler.solve(
        wanted["channels"],
        wanted["dependencies"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(create(*map(Path, sys.argv[1:])))
