# Prometheus alert rules for Offload. docs/alerts.md leads from each alert to its fix.
#
# increase() misses a series that is born at 1, as a new culprit's is. So growth is written out as
#   (now - before) >= 0 or now
# which takes the whole value of a series that is new or was reset. Both sides use last_over_time,
# so that a failed scrape does not make an old series look new.
groups:
  - name: offload
    rules:
      # On the sum, not the count: after a restart the count can come back at the very value it had.
      - alert: OffloadEventLoopStalled
        expr: |
          (
            (
              last_over_time(offload_eventloop_stalls_seconds_sum{cause!~"warmup|pause"}[5m])
              - last_over_time(offload_eventloop_stalls_seconds_sum[1h] offset 5m)
            ) >= 0
            or last_over_time(offload_eventloop_stalls_seconds_sum{cause!~"warmup|pause"}[5m])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.culprit }} stalled an event loop of {{ $labels.instance }}
            for {{ $value | humanizeDuration }} in 5 minutes ({{ $labels.cause }})
          description: >-
            Annotate the handler with @Blocking, or wrap the call in Offload.call.
            The stack is in the log and in /actuator/offload.

      # Over a minute, because a scrape that lands on the stuck loop brings no value.
      - alert: OffloadEventLoopStuck
        expr: max_over_time(offload_eventloop_stall_age_seconds[1m]) > 5
        labels:
          severity: critical
        annotations:
          summary: >-
            A {{ $labels.group }} loop of {{ $labels.instance }} has taken no task for {{ $value | humanizeDuration }}
          description: >-
            The log names the method, under dev.offload. Restart the instance if the stall goes on,
            then give the call a timeout and move it off the loop.

      # A refused connection fails at once. A scrape that waits for a stuck loop lasts until its timeout.
      - alert: OffloadScrapeHangs
        expr: |
          up == 0
          and scrape_duration_seconds >= 1
          and on (job, instance) last_over_time(offload_scheduler_limit[1d])
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: Scrapes of {{ $labels.instance }} time out, so its event loops may be stuck
          description: >-
            Look for a stall in the log, under dev.offload. If there is none, check the host and the network.

      - alert: OffloadSchedulerSaturated
        expr: |
          avg_over_time(offload_scheduler_active[2m]) / last_over_time(offload_scheduler_limit[2m]) >= 0.9
        for: 3m
        labels:
          severity: warning
        annotations:
          summary: >-
            Scheduler {{ $labels.scheduler }} of {{ $labels.instance }}
            uses {{ $value | humanizePercentage }} of its threads
          description: >-
            /actuator/offload shows where its oldest tasks stand. Fix what they wait for, or raise
            offload.schedulers.{{ $labels.scheduler }}.max-concurrency if that can take more.

      - alert: OffloadCallsRejected
        expr: |
          (
            (
              last_over_time(offload_task_rejections_total{reason!="shutdown"}[5m])
              - last_over_time(offload_task_rejections_total[1h] offset 5m)
            ) >= 0
            or last_over_time(offload_task_rejections_total{reason!="shutdown"}[5m])
          ) > 0
        labels:
          severity: critical
        annotations:
          summary: >-
            Scheduler {{ $labels.scheduler }} of {{ $labels.instance }}
            refused {{ $value | humanize }} calls in 5 minutes ({{ $labels.reason }})
          description: >-
            Callers get 503. If tasks have become slow, fix what they wait for. If traffic has grown, add instances
            or raise offload.schedulers.{{ $labels.scheduler }}.max-concurrency.
