package dev.offload.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.Blocking;
import java.io.IOException;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** The same slow handler twice. The sleep stands for any blocking call: a query, an HTTP client, a file. */
@RestController
class ReportController {

    private static final long MAX_MILLIS = 30_000;

    /** Holds an event loop, and with it every connection on that loop. */
    @GetMapping("/reports/plain")
    String plain(@RequestParam long millis) throws InterruptedException {
        Thread.sleep(checked(millis));
        return "Built on " + Thread.currentThread().getName();
    }

    /** The fix. */
    @Blocking
    @GetMapping("/reports/offloaded")
    String offloaded(@RequestParam long millis) throws InterruptedException {
        Thread.sleep(checked(millis));
        return "Built on " + Thread.currentThread().getName();
    }

    /** Blocks too, but too briefly for the watchdog until the disk is slow. BlockHound sees it in a dev profile. */
    @GetMapping("/reports/footer")
    String footer() throws IOException {
        return new ClassPathResource("footer.txt").getContentAsString(UTF_8);
    }

    private static long checked(long millis) {
        if (millis < 0 || millis > MAX_MILLIS) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "millis is " + millis + ", but must be 0 to " + MAX_MILLIS);
        }
        return millis;
    }
}
