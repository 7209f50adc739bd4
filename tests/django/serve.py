"""Serves the shop on a free loopback port, with a new database in the folder that is given."""
import os
import secrets
import sys
from pathlib import Path

import django
from django.conf import settings

from shop import wording

data = Path(sys.argv[1])
settings.configure(
    DEBUG=True,
    SECRET_KEY=secrets.token_hex(32),
    ROOT_URLCONF="shop.urls",
    STATIC_URL="/static/",
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    INSTALLED_APPS=[
        *(f"django.contrib.{name}" for name in "admin auth contenttypes sessions messages staticfiles".split()),
        "shop",
    ],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "DIRS": [data],
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                ]
            },
        }
    ],
    DATABASES={
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": data / "shop.sqlite3",
            # Two workers write at once, and SQLite waits for a lock only if it is asked for at the start.
            "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30},
        }
    },
    # Every trial signs in, and the usual hasher is slow by design.
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
)
django.setup()


def rename_sign_in_button():
    own = Path(django.__file__).parent / "contrib/admin/templates/admin/login.html"
    (data / "admin").mkdir()
    (data / "admin/login.html").write_text(own.read_text().replace("'Log in'", wording("'Log in'", "'Enter'")))


def seed():
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from shop.models import Product

    call_command("migrate", run_syncdb=True, verbosity=0)
    User.objects.create_superuser("qa", password=os.environ["SHOP_PASSWORD"])
    kinds = ["Kettle", "Lamp", "Chair", "Rug", "Clock"]
    Product.objects.bulk_create(
        Product(sku=f"P-{n:03}", name=f"{kinds[n % 5]} {n}", price=f"{n * 7 % 90 + 5}.{n:02}") for n in range(1, 51)
    )


def serve():
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.servers.basehttp import run
    from django.core.wsgi import get_wsgi_application

    def announce(port):
        print(f"http://127.0.0.1:{port}", flush=True)

    run("127.0.0.1", 0, StaticFilesHandler(get_wsgi_application()), threading=True, on_bind=announce)


rename_sign_in_button()
seed()
serve()
