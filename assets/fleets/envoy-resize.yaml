# Envoy divides a ring of about 1,024 points among its hosts, so removing one
# host gives the others new points. Remove the last endpoint and compare.
name: cache
type: STATIC
connect_timeout: 1s
lb_policy: RING_HASH
load_assignment:
  cluster_name: cache
  endpoints:
    - lb_endpoints:
        - endpoint:
            address:
              socket_address: {address: 10.0.0.1, port_value: 80}
        - endpoint:
            address:
              socket_address: {address: 10.0.0.2, port_value: 80}
        - endpoint:
            address:
              socket_address: {address: 10.0.0.3, port_value: 80}
        - endpoint:
            address:
              socket_address: {address: 10.0.0.4, port_value: 80}
