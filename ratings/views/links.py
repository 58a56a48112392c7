from django.http import HttpRequest


def link_with(request: HttpRequest, name: str, value: int) -> str:
    query = request.GET.copy()
    query[name] = str(value)
    return f"?{query.urlencode()}"


def page_links(request: HttpRequest, page: int, *, more: bool) -> dict[str, str]:
    """The context of includes/pager.html."""
    return {
        "previous_url": link_with(request, "page", page - 1) if page > 1 else "",
        "next_url": link_with(request, "page", page + 1) if more else "",
    }
