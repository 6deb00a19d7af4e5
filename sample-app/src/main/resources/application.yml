spring:
  application.name: offload-sample
  main.banner-mode: "off"
  datasource.hikari.maximum-pool-size: 10
  webflux.problemdetails.enabled: true

# One below the pool's size, so that the health check always gets a connection.
offload.schedulers.jdbc.max-concurrency: 9

logging:
  include-application-name: false
  # Prints the request id that Offload puts in the MDC.
  pattern.correlation: "[%X{requestId}] "

management:
  endpoints.web.exposure.include: health, prometheus, offload
  # The dashboard's application variable reads this tag.
  metrics.tags.application: ${spring.application.name}

server:
  address: 127.0.0.1
  # For the experiment only. A connection stays on one event loop, so a browser that kept one open
  # would see just that loop. A gateway's health check opens a new one each time.
  netty.max-keep-alive-requests: 1
