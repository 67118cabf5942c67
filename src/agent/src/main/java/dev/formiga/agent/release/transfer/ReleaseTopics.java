package dev.formiga.agent.release.transfer;

/** The topics, relative to the fleet, on which one key's releases are retained. */
public record ReleaseTopics(String keyId) {
  /** The newest release. */
  public String release() {
    return below("current");
  }

  /** The trial under way, if any. */
  public String trial() {
    return below("trial");
  }

  /**
   * The topic on which a publisher sends a message to itself. When that returns, the broker has
   * delivered all earlier retained messages.
   */
  public String echo() {
    return below("echo");
  }

  /**
   * The topic of a chunk, or of a page of the index, of the file that has this {@link
   * FileManifest#name}.
   */
  public String piece(String manifestName, String name) {
    return below("file/" + manifestName + "/" + name);
  }

  private String below(String rest) {
    return "release/" + keyId + "/" + rest;
  }
}
