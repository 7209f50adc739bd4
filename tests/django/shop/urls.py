"""The admin, and an API through which the evals make their data and read their ground truth."""
import json

from django.contrib import admin
from django.http import JsonResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from .models import Order, Product


@csrf_exempt
def orders(request):
    if request.method == "POST":
        Order.objects.bulk_create(Order(**fields) for fields in json.loads(request.body))
    found = Order.objects.filter(reference__startswith=request.GET["reference"]).order_by("reference")
    return JsonResponse(list(found.values("reference", "quantity", "shipped")), safe=False)


def products(request):
    return JsonResponse(list(Product.objects.values("sku", "name", "price")), safe=False)


urlpatterns = [path("admin/", admin.site.urls), path("api/orders", orders), path("api/products", products)]
