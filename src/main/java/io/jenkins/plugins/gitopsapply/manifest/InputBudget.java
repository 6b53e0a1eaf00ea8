package io.jenkins.plugins.gitopsapply.manifest;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import java.util.function.Supplier;

/** What one input may still use of the limits that hold for all of its files together. */
final class InputBudget {
    private long values;
    private long characters;
    private long objects;

    /** Counts one value. The place is only asked for in a refusal. */
    void spend(int length, Supplier<String> place) {
        values++;
        characters += length;
        if (exhausted()) {
            throw new Failure(
                    place.get() + ": the input expands to over " + InputLimit.VALUES + " values or " + InputLimit.TEXT
                            + ".",
                    "Apply it in parts, and check for aliases that refer to other aliases.");
        }
    }

    void spendObject(Document document) {
        if (InputLimit.OBJECTS.isExceededBy(++objects)) {
            throw new Failure(
                    document.location("") + ": the input has over " + InputLimit.OBJECTS + " objects.",
                    "Apply it in parts, each with an owner of its own.");
        }
    }

    boolean exhausted() {
        return InputLimit.VALUES.isExceededBy(values)
                || InputLimit.TEXT.isExceededBy(characters)
                || InputLimit.OBJECTS.isExceededBy(objects);
    }
}
