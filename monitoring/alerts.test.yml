# promtool test rules monitoring/alerts.test.yml
# Series have one value a minute. '_' is no sample, and 'stale' is what a failed scrape leaves.
rule_files:
  - alerts.yml
evaluation_interval: 1m

tests:
  - name: the very first stall fires at once, and resolves after five minutes
    interval: 1m
    input_series:
      - series: &stalls offload_eventloop_stalls_seconds_sum{instance="a", cause="io", culprit="Reports#export"}
        values: _x10 11x20
    alert_rule_test:
      - {eval_time: 9m, alertname: OffloadEventLoopStalled}
      - eval_time: 10m
        alertname: OffloadEventLoopStalled
        exp_alerts: &stalled
          - exp_labels: {severity: warning, instance: a, cause: io, culprit: "Reports#export"}
            exp_annotations:
              summary: Reports#export stalled an event loop of a for 11s in 5 minutes (io)
              description: >-
                Annotate the handler with @Blocking, or wrap the call in Offload.call.
                The stack is in the log and in /actuator/offload.
      - {eval_time: 14m, alertname: OffloadEventLoopStalled, exp_alerts: *stalled}
      - {eval_time: 15m, alertname: OffloadEventLoopStalled}

  - name: a later stall fires with its own length
    interval: 1m
    input_series:
      - {series: *stalls, values: 4x19 15x10}
    alert_rule_test:
      - {eval_time: 19m, alertname: OffloadEventLoopStalled}
      - {eval_time: 20m, alertname: OffloadEventLoopStalled, exp_alerts: *stalled}

  - name: the first stall after a restart fires
    interval: 1m
    input_series:
      - {series: *stalls, values: 30x9 stale _x9 11x10}
    alert_rule_test:
      - {eval_time: 19m, alertname: OffloadEventLoopStalled}
      - {eval_time: 20m, alertname: OffloadEventLoopStalled, exp_alerts: *stalled}

  - name: a failed scrape neither resolves a new stall nor revives an old one
    interval: 1m
    input_series:
      - {series: *stalls, values: 11 stale 11x7 stale _x9 11x10}
    alert_rule_test:
      - {eval_time: 1m, alertname: OffloadEventLoopStalled, exp_alerts: *stalled}
      - {eval_time: 6m, alertname: OffloadEventLoopStalled}
      - {eval_time: 20m, alertname: OffloadEventLoopStalled}

  - name: warm-up and pauses do not fire
    interval: 1m
    input_series:
      - {series: 'offload_eventloop_stalls_seconds_sum{cause="warmup"}', values: 1+1x10}
      - {series: 'offload_eventloop_stalls_seconds_sum{cause="pause"}', values: 1+1x10}
    alert_rule_test:
      - {eval_time: 1m, alertname: OffloadEventLoopStalled}
      - {eval_time: 10m, alertname: OffloadEventLoopStalled}

  - name: a stuck loop fires, also across a scrape that it holds up
    interval: 1m
    input_series:
      - series: offload_eventloop_stall_age_seconds{instance="a", group="reactor-http-epoll"}
        values: 0 2 0 40 stale 0 0
    alert_rule_test:
      - {eval_time: 1m, alertname: OffloadEventLoopStuck}
      - eval_time: 3m
        alertname: OffloadEventLoopStuck
        exp_alerts: &stuck
          - exp_labels: {severity: critical, instance: a, group: reactor-http-epoll}
            exp_annotations:
              summary: A reactor-http-epoll loop of a has taken no task for 40s
              description: >-
                The log names the method, under dev.offload. Restart the instance if the stall goes on,
                then give the call a timeout and move it off the loop.
      - {eval_time: 4m, alertname: OffloadEventLoopStuck, exp_alerts: *stuck}
      - {eval_time: 6m, alertname: OffloadEventLoopStuck}

  - name: scrapes that hang fire, unlike refused ones and those of other services
    interval: 1m
    input_series:
      - {series: 'up{instance="hangs"}', values: 1 0x200}
      - {series: 'scrape_duration_seconds{instance="hangs"}', values: 0.01 10x200}
      - {series: 'offload_scheduler_limit{instance="hangs", scheduler="default"}', values: 200 stale}
      - {series: 'up{instance="refuses"}', values: 1 0x200}
      - {series: 'scrape_duration_seconds{instance="refuses"}', values: 0.01x201}
      - {series: 'offload_scheduler_limit{instance="refuses", scheduler="default"}', values: 200 stale}
      - {series: 'up{instance="other"}', values: 1 0x200}
      - {series: 'scrape_duration_seconds{instance="other"}', values: 0.01 10x200}
    alert_rule_test:
      - {eval_time: 1m, alertname: OffloadScrapeHangs}
      - eval_time: 2m
        alertname: OffloadScrapeHangs
        exp_alerts: &hangs
          - exp_labels: {severity: critical, instance: hangs}
            exp_annotations:
              summary: Scrapes of hangs time out, so its event loops may be stuck
              description: >-
                Look for a stall in the log, under dev.offload. If there is none, check the host and the network.
      - {eval_time: 3h, alertname: OffloadScrapeHangs, exp_alerts: *hangs}

  - name: lasting saturation fires, and a burst does not
    interval: 1m
    input_series:
      - {series: 'offload_scheduler_active{instance="a", scheduler="jdbc"}', values: 9x10}
      - {series: 'offload_scheduler_limit{instance="a", scheduler="jdbc"}', values: 9x10}
      - {series: 'offload_scheduler_active{instance="a", scheduler="default"}', values: 200 200 5x8}
      - {series: 'offload_scheduler_limit{instance="a", scheduler="default"}', values: 200x10}
    alert_rule_test:
      - {eval_time: 2m, alertname: OffloadSchedulerSaturated}
      - eval_time: 3m
        alertname: OffloadSchedulerSaturated
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, scheduler: jdbc}
            exp_annotations:
              summary: Scheduler jdbc of a uses 100% of its threads
              description: >-
                /actuator/offload shows where its oldest tasks stand. Fix what they wait for, or raise
                offload.schedulers.jdbc.max-concurrency if that can take more.

  - name: rejections fire, also before the first scrape, but not at shutdown
    interval: 1m
    input_series:
      - series: offload_task_rejections_total{instance="a", scheduler="jdbc", reason="queue_full"}
        values: 3x9 6x10
      - series: offload_task_rejections_total{instance="a", scheduler="jdbc", reason="shutdown"}
        values: 0+5x20
    alert_rule_test:
      - eval_time: 0m
        alertname: OffloadCallsRejected
        exp_alerts: &rejected
          - exp_labels: {severity: critical, instance: a, scheduler: jdbc, reason: queue_full}
            exp_annotations:
              summary: Scheduler jdbc of a refused 3 calls in 5 minutes (queue_full)
              description: >-
                Callers get 503. If tasks have become slow, fix what they wait for. If traffic has grown, add instances
                or raise offload.schedulers.jdbc.max-concurrency.
      - {eval_time: 9m, alertname: OffloadCallsRejected}
      - {eval_time: 10m, alertname: OffloadCallsRejected, exp_alerts: *rejected}
      - {eval_time: 15m, alertname: OffloadCallsRejected}
