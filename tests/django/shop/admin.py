from django.contrib import admin

from . import CHANGES
from .models import Order, Product


@admin.register(Product)
class ProductAdmin(admin.ModelAdmin):
    list_display = ["sku", "name", "price"]
    search_fields = ["name"]
    ordering = ["sku"]
    list_per_page = 20


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    list_display = ["reference", "shipped"]
    search_fields = ["reference"]
    actions = ["ship"]

    @admin.action(description="Mark as shipped")
    def ship(self, request, orders):
        self.message_user(request, f"Shipped {orders.update(shipped=True)} orders.")

    def save_model(self, request, order, form, change):
        if "bug" in CHANGES:
            order.quantity += 1
        super().save_model(request, order, form, change)
