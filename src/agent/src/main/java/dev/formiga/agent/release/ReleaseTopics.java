package dev.formiga.agent.release;

/** Where one key's releases are retained, as topics below the fleet's own. */
public record ReleaseTopics(String keyId) {
  /** The newest release. */
  public String release() {
    return below("current");
  }

  /** The trial under way, if any. */
  public String trial() {
    return below("trial");
  }

  /** Where a publisher hears itself, to learn that the broker has nothing more for it. */
  public String echo() {
    return below("echo");
  }

  /** A chunk, or a page of the index, of the parcel that has this {@link FileManifest#name}. */
  public String piece(String manifestName, String name) {
    return below("file/" + manifestName + "/" + name);
  }

  private String below(String rest) {
    return "release/" + keyId + "/" + rest;
  }
}
