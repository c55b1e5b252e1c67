from ..atlas.conftest import migrate

__all__ = ["migrate"]
