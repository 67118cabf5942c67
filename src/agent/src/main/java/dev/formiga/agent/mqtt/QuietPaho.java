package dev.formiga.agent.mqtt;

import java.util.ResourceBundle;
import org.eclipse.paho.client.mqttv3.logging.JSR47Logger;
import org.eclipse.paho.client.mqttv3.logging.LoggerFactory;

/**
 * Keeps Paho from starting java.util.logging, which costs memory and repeats what a link has
 * already logged. Paho creates the instances by reflection.
 */
public final class QuietPaho extends JSR47Logger {
  /** Silences every Paho client that this JVM makes from now on. */
  public static void install() {
    LoggerFactory.setLogger(QuietPaho.class.getName());
  }

  @Override
  public void initialise(ResourceBundle messages, String id, String resource) {}

  @Override
  public boolean isLoggable(int level) {
    return false;
  }

  @Override
  public void log(
      int level, String type, String method, String message, Object[] inserts, Throwable thrown) {}

  @Override
  public void trace(
      int level, String type, String method, String message, Object[] inserts, Throwable thrown) {}
}
