"""Private endpoints. Only reads are served: no tested provider can create the old types."""

from .errors import found


def get_service(project, request, provider, service_id):
    endpoints = list(found(project.endpoint_services, service_id)["endpoints"])
    return {
        "id": service_id,
        "cloudProvider": provider,
        "endpointServiceName": f"com.amazonaws.vpce.{service_id}",
        "interfaceEndpoints": endpoints,
        "regionName": project.endpoint_services[service_id]["regionName"],
        "status": "AVAILABLE",
    }


def get_endpoint(project, request, provider, service_id, endpoint_id):
    endpoint = found(found(project.endpoint_services, service_id)["endpoints"], endpoint_id)
    return endpoint | {"cloudProvider": provider, "interfaceEndpointId": endpoint_id}


def get_federation_endpoint(project, request, endpoint_id):
    endpoint = found(project.federation_endpoints, endpoint_id)
    return endpoint | {"endpointId": endpoint_id, "provider": "AWS", "type": "DATA_LAKE"}
