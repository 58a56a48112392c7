from django.apps import AppConfig
from django.contrib.admin.apps import SimpleAdminConfig

from config.discovery import modules_of


class SiteConfig(AppConfig):
    default = False
    name = "config"

    def ready(self) -> None:
        from config.celery import app, schedule

        modules_of("alerts")
        modules_of("notifications")
        modules_of("tasks")
        schedule(app)


class OrganiserAdminConfig(SimpleAdminConfig):
    default = False
    default_site = "config.admin_site.OrganiserSite"

    def ready(self) -> None:
        # No autodiscovery: the libraries' own admin pages would go round the services.
        super().ready()
        modules_of("admin")
