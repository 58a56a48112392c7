from clubs.models.application import Application

__all__ = ["Application"]
