from django.urls import path

from scraping import views

urlpatterns = [
    path("collect/", views.collect, name="collect"),
    path("collect/<int:crawl_id>/", views.control_crawl, name="control-crawl"),
]
