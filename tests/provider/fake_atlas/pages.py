"""The envelope of every list that the Admin API returns."""


def page(results):
    return {"results": results, "totalCount": len(results)}
