package io.jenkins.plugins.gitopsapply.manifest;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import java.util.function.Supplier;

/** What one input may still use of the limits that apply to all of its files together. */
final class InputBudget {
    private long values;
    private long characters;
    private long objects;

    /** Counts one value. The location is computed only for an error message. */
    void spend(int length, Supplier<String> location) {
        values++;
        characters += length;
        if (exhausted()) {
            throw Failure.invalid(
                    location.get() + ": the input expands to over " + InputLimit.VALUES + " values or "
                            + InputLimit.TEXT + ".",
                    "Apply it in parts, and check for YAML aliases that refer to other aliases.");
        }
    }

    void spendObject(Document document) {
        if (InputLimit.OBJECTS.isExceededBy(++objects)) {
            throw Failure.invalid(
                    document.location("") + ": the input has over " + InputLimit.OBJECTS + " objects.",
                    "Apply it in parts, each with its own " + argument("owner") + ".");
        }
    }

    boolean exhausted() {
        return InputLimit.VALUES.isExceededBy(values)
                || InputLimit.TEXT.isExceededBy(characters)
                || InputLimit.OBJECTS.isExceededBy(objects);
    }
}
