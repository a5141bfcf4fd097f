from tests.cli.conftest import opt, prove  # noqa: F401
