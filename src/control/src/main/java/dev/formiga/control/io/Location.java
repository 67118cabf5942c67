package dev.formiga.control.io;

import java.nio.file.Path;

/**
 * Where a part of a scenario was stated, so that a message can point at it. A part that was read
 * from a file has that file's name and a line. A part that was built in code has only its keys.
 */
public interface Location {
  /** The location of the part with these dotted keys, in a scenario that is built in code. */
  static Location inCode(String path) {
    return new CodeLocation(path);
  }

  /** The file that holds the part. For a scenario that is built in code it is "scenario". */
  Path file();

  /** How a message about the part begins, as in "dosing.yaml:11". */
  String place();

  /** The keys that lead to the part, as in "plant.next.level". */
  String path();

  /** The location of a key of this part. If a file leaves the key out, it is this location. */
  Location near(String key);

  /** The location of an item of this part, which is a list. */
  Location item(int index);

  /** A problem with this part, to throw. The cause and the fix have no full stop. */
  default InputException error(String cause, String fix) {
    return new InputException(place(), cause, fix);
  }
}
