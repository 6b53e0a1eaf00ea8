package io.jenkins.plugins.gitopsapply.manifest;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Limit;
import java.util.function.Supplier;

/** What one input may still use of the limits that hold for all of its files together. */
final class Allowance {
    private long values;
    private long characters;
    private long objects;

    /** Counts one value. The place is only asked for in a refusal. */
    void spend(int length, Supplier<String> place) {
        values++;
        characters += length;
        if (exhausted()) {
            throw new Failure(
                    place.get() + ": the input expands to over " + Limit.VALUES + " values or " + Limit.TEXT + ".",
                    "Apply it in parts, and check for aliases that refer to other aliases.");
        }
    }

    void spendObject(Document document) {
        if (Limit.OBJECTS.isExceededBy(++objects)) {
            throw new Failure(
                    document.location("") + ": the input has over " + Limit.OBJECTS + " objects.",
                    "Apply it in parts, each with an owner of its own.");
        }
    }

    boolean exhausted() {
        return Limit.VALUES.isExceededBy(values)
                || Limit.TEXT.isExceededBy(characters)
                || Limit.OBJECTS.isExceededBy(objects);
    }
}
