# twemproxy's crc32 keeps 15 bits of the checksum, so keys reach only the very
# start of the ring. Try crc32a or fnv1a_64.
sessions:
  listen: 127.0.0.1:22121
  hash: crc32
  distribution: ketama
  timeout: 400
  servers:
    - 10.0.0.1:11211:1 server1
    - 10.0.0.2:11211:1 server2
    - 10.0.0.3:11211:1 server3
    - 10.0.0.4:11211:1 server4
