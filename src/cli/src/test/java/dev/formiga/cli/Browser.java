package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import dev.formiga.testing.Tools;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** Headless Chromium. Leaving a page fails the test if it logged an error or asked elsewhere. */
public final class Browser implements AutoCloseable {
  // Held so that its level lasts: it warns of DevTools bindings, which are not used.
  private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

  private final ChromeDriver driver;

  public Browser() {
    SELENIUM.setLevel(Level.SEVERE);
    // With both programs named, Selenium Manager never runs, so nothing is fetched or reported.
    ChromeDriverService service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(Tools.require("chromedriver").toFile())
            .build();
    ChromeOptions options = new ChromeOptions().setBinary(Tools.require("chromium").toFile());
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
        "--disable-background-networking",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--window-size=1100,900");
    if ("root".equals(System.getProperty("user.name"))) options.addArguments("--no-sandbox");
    LoggingPreferences logs = new LoggingPreferences();
    logs.enable(LogType.BROWSER, Level.WARNING);
    options.setCapability("goog:loggingPrefs", logs);
    driver = new ChromeDriver(service, options);
  }

  public Browser open(Path file) {
    return open(file.toUri());
  }

  Browser open(URI page) {
    assertClean();
    driver.get(page.toString());
    return settle();
  }

  /** All the text that a reader sees. */
  public String text() {
    return find("body").getText();
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  List<WebElement> findAll(String selector) {
    return driver.findElements(By.cssSelector(selector));
  }

  /** The value of a JavaScript expression. */
  public Object evaluate(String expression) {
    return driver.executeScript("return " + expression);
  }

  /** Waits until a JavaScript expression is true. */
  void await(String condition) {
    long deadline = System.nanoTime() + Duration.ofSeconds(60).toNanos();
    while (!Boolean.TRUE.equals(evaluate(condition))) {
      if (System.nanoTime() - deadline > 0) fail("never true: " + condition + "\n" + text());
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
  }

  /** Shows the page on a screen of some width, in light or dark. */
  public Browser screen(int width, boolean dark) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    Map<String, String> scheme =
        Map.of("name", "prefers-color-scheme", "value", dark ? "dark" : "light");
    driver.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("features", List.of(scheme)));
    return settle();
  }

  /**
   * Asserts that every figure has a caption, labelled axes and a canvas with something on it, and
   * that none is wider than the page.
   */
  public void assertDrawn() {
    assertEquals(
        List.of(),
        evaluate(
            """
            [...document.querySelectorAll('figure')].filter(figure => {
              const canvas = figure.querySelector('canvas');
              const pixels = canvas?.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
              return !pixels?.data.some(Boolean);
            }).map(figure => figure.textContent)"""),
        "blank figures");
    assertEquals(
        List.of(),
        evaluate(
            """
            [...plots].filter(([holder, {plot}]) => !holder.parentNode.querySelector('figcaption')
                || plot?.axes.some(axis => !axis.label)).map(([holder]) => holder.parentNode.textContent)"""),
        "figures that do not say what they draw");
    assertEquals(true, evaluate("document.documentElement.scrollWidth <= innerWidth"), "too wide");
  }

  private Browser settle() {
    driver.executeAsyncScript(
        "const next = n => n ? requestAnimationFrame(() => next(n - 1)) : arguments[0](); next(3)");
    return this;
  }

  /** A page's security policy turns any request to another origin into a console error. */
  private void assertClean() {
    List<String> errors =
        driver.manage().logs().get(LogType.BROWSER).getAll().stream()
            .filter(entry -> entry.getLevel().equals(Level.SEVERE))
            .map(LogEntry::getMessage)
            .toList();
    assertEquals(List.of(), errors, "console errors");
    assertEquals(
        List.of(),
        evaluate(
            "performance.getEntriesByType('resource').map(entry => entry.name)"
                + ".filter(name => !name.startsWith(location.origin + '/'))"),
        "outside requests");
  }

  @Override
  public void close() {
    try {
      assertClean();
    } finally {
      driver.quit();
    }
  }
}
