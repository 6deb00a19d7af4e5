package dev.offload.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.offload.support.App;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

class PageIT {

    @AutoClose("quit")
    private final ChromeDriver browser = chromium();

    @AutoClose
    private final App app = Sample.start();

    private final String origin = "http://127.0.0.1:" + app.port() + "/";

    @BeforeEach
    void open() {
        app.get("/actuator/health");
        app.get("/actuator/offload");
        app.get("/reports/offloaded?millis=0");
        browser.get(origin);
        eventually(() -> count("#plot .check:not(.pending)") >= 8);
    }

    @Test
    void plainHandlerShowsInThePlotAndAmongTheCulpritsAndTheAnnotatedOneDoesNot() throws IOException {
        int worst = call("plain");
        assertThat(worst).isGreaterThan(1000);
        assertThat(text("#plain .reply")).startsWith("Built on reactor-http-");
        assertThat(count("#plot .check.slow")).isPositive();
        eventually(() -> text("#culprits").contains("ReportController#plain"));
        eventually(() -> text("#handlers").matches("(?s)ReportController#plain event loop [\\d,]{5} ms\n.*"));

        int checks = count("#plot .check");
        eventually(() -> count("#plot .check") >= Math.min(checks + 12, 60));
        call("offloaded");
        assertThat(text("#offloaded .reply")).startsWith("Built on offload-default-");
        assertThat(text("#handlers")).contains("ReportController#offloaded scheduler default 0 ms");
        assertThat(text("#culprits")).doesNotContain("ReportController#offloaded");

        assertThat(loadedAddresses()).isNotEmpty().allMatch(address -> address.startsWith(origin));
        assertThat(browser.manage().logs().get(LogType.BROWSER)).isEmpty();

        // The source of docs/sample.png.
        eventually(() -> count("#plot .check") >= 60);
        Files.write(Path.of("target", "sample.png"), browser.getScreenshotAs(OutputType.BYTES));
    }

    @Test
    void pageSaysSoWhenTheServerIsGone() {
        app.close();

        eventually(() -> text("#status").equals("The last health check failed."));
        browser.findElement(By.cssSelector("#plain button")).click();
        eventually(() -> text("#plain .reply").equals("Failed to fetch") && count("button:disabled") == 0);
        assertThat(text("#plain output")).doesNotContain("ms");
    }

    /** Presses a handler's button, and returns the worst health latency that the page then shows. */
    private int call(String handler) {
        browser.findElement(By.cssSelector("#" + handler + " button")).click();
        eventually(() -> text("#" + handler + " output").endsWith(" ms"));
        return Integer.parseInt(text("#" + handler + " output").replaceAll("\\D", ""));
    }

    private String text(String selector) {
        return browser.findElement(By.cssSelector(selector)).getText();
    }

    private int count(String selector) {
        return browser.findElements(By.cssSelector(selector)).size();
    }

    @SuppressWarnings("unchecked")
    private List<String> loadedAddresses() {
        return (List<String>)
                browser.executeScript("return performance.getEntriesByType('resource').map(it => it.name)");
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(App.DEADLINE).until(condition);
    }

    private static ChromeDriver chromium() {
        // With both programs named, Selenium looks for no download.
        var driver = new ChromeDriverService.Builder()
                .usingDriverExecutable(Sample.program("chromedriver").toFile())
                .build();
        var options = new ChromeOptions()
                .setBinary(Sample.program("chromium").toFile())
                .addArguments("--headless", "--disable-gpu", "--no-first-run", "--window-size=1100,1270")
                .addArguments("--disable-quic", "--disable-background-networking", "--disable-component-update")
                .addArguments("--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if ("root".equals(System.getProperty("user.name"))) {
            // Chromium's sandbox refuses to run as root.
            options.addArguments("--no-sandbox");
        }
        return new ChromeDriver(driver, options);
    }
}
