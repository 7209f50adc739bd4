from django.core.validators import MinValueValidator
from django.db import models

from . import wording


class Product(models.Model):
    sku = models.CharField("SKU", max_length=20)
    name = models.CharField(max_length=100)
    price = models.DecimalField(wording("unit price", "price each"), max_digits=8, decimal_places=2)

    def __str__(self):
        return self.sku


class Order(models.Model):
    reference = models.CharField(max_length=100)
    quantity = models.IntegerField(wording("quantity", "units"), validators=[MinValueValidator(1)])
    shipped = models.BooleanField(default=False)

    def __str__(self):
        return self.reference
