"""A refusal, as the Admin API words it."""


class ApiError(Exception):
    def __init__(self, status, code):
        super().__init__(code)
        self.status = status
        self.body = {"error": status, "errorCode": code, "detail": code}


def found(objects, name):
    if name not in objects:
        raise ApiError(404, "RESOURCE_NOT_FOUND")
    return objects[name]
