package dev.offload.detection.watchdog;

import static dev.offload.detection.watchdog.Stalls.eventually;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.shop.ShortCalls;
import com.example.stalls.Healthy;
import dev.offload.support.App;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Calls far below the threshold. */
@SuppressWarnings("FutureReturnValueIgnored")
class ShortCallsIT {

    /** The threshold is so high that no hiccup of the machine makes a stall of these calls. */
    @AutoClose
    private final App app = App.webFlux(ShortCalls.class, Healthy.class)
            .properties(
                    "offload.watchdog.threshold=600ms",
                    "offload.blockhound.allow=com.example.shop.ShortCalls#allowed,ShortCalls#allowedDeferred")
            .start();

    @AutoClose
    private final WatchdogLog log = new WatchdogLog();

    private final ShortCalls handlers = app.bean(ShortCalls.class);
    private final ExecutorService background = Executors.newCachedThreadPool();

    @AfterEach
    void stop() {
        background.shutdownNow();
    }

    @Test
    void shortCallsAreNamedAndTimedWhileHealthyAndAllowedHandlersAreNot() throws IOException {
        try (ServerSocket database = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket connection = new Socket(database.getInetAddress(), database.getLocalPort())) {
            background.submit(() -> answerSlowly(database));
            handlers.database = connection;

            // Enough calls for a hundred looks at each handler, so that chance cannot halve or double an estimate.
            for (int i = 0; i < 300; i++) {
                for (String path : List.of("/query", "/items", "/deferred", "/allowed", "/allowed-deferred")) {
                    assertThat(app.get(path).statusCode()).isEqualTo(200);
                }
            }
        }

        assertEstimated("query");
        assertEstimated("deferred");
        assertThat(HandlerList.of(app))
                .filteredOn(view -> view.blockedMillis() > 0 && !view.handler().equals("unknown"))
                .hasSize(2);
        assertThat(log.await("is repeatedly blocked (io) in ShortCalls#roundTrip"))
                .contains(" for ShortCalls#query.", "Annotate the handler ShortCalls#query");
        log.await(" for ShortCalls#deferred.");
        assertThat(log.containing("is repeatedly blocked")).hasSize(2);
        assertThat(app.get("/actuator/prometheus").body())
                .containsPattern("offload_eventloop_blocked_seconds_total\\{cause=\"io\",group=\"reactor-http-\\w+\","
                        + "handler=\"ShortCalls#query\"}");
    }

    @Test
    void aShortWaitForALockWhoseHolderBlocksIsNamedWithTheHolder() {
        eventually().until(() -> {
            Semaphore held = new Semaphore(0);
            background.submit(() -> holdBriefly(held));
            held.acquire();
            app.get("/locked");
            return HandlerList.blockedMillis(app, "ShortCalls#locked") > 0;
        });

        assertThat(log.await("(lock) in ShortCalls#locked")).contains("The lock is held by thread");
    }

    private void assertEstimated(String method) {
        long truth = NANOSECONDS.toMillis(handlers.nanos.get(method));
        assertThat(HandlerList.blockedMillis(app, "ShortCalls#" + method)).isBetween(truth / 2, truth * 2);
    }

    private boolean holdBriefly(Semaphore held) throws InterruptedException {
        synchronized (handlers.monitor) {
            held.release();
            Thread.sleep(20);
            return true;
        }
    }

    private static boolean answerSlowly(ServerSocket server) throws IOException, InterruptedException {
        try (Socket client = server.accept()) {
            while (client.getInputStream().read() != -1) {
                Thread.sleep(5);
                client.getOutputStream().write(1);
            }
            return true;
        }
    }
}
