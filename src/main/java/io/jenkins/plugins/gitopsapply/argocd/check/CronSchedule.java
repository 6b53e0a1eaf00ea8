package io.jenkins.plugins.gitopsapply.argocd.check;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The five-field cron dialect of Argo CD's sync windows, in which Sunday is only 0 and there is no {@code @daily}. */
final class CronSchedule {
    private static final Pattern RANGE = Pattern.compile("(?:[*?]|(\\w+)(?:-(\\w+))?)(?:/0*[1-9]\\d{0,8})?");
    private static final List<Column> COLUMNS = List.of(
            new Column(0, 59, List.of()),
            new Column(0, 23, List.of()),
            new Column(1, 31, List.of()),
            new Column(
                    1, 12, List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")),
            new Column(0, 6, List.of("sun", "mon", "tue", "wed", "thu", "fri", "sat")));

    private CronSchedule() {}

    static boolean isValid(String schedule) {
        String[] fields = schedule.replaceFirst("^(CRON_)?TZ=\\S+ ", "")
                .strip()
                .toLowerCase(Locale.ROOT)
                .split("\\s+", -1);
        return fields.length == COLUMNS.size()
                && IntStream.range(0, fields.length)
                        .allMatch(i -> Stream.of(fields[i].split(",", -1)).allMatch(COLUMNS.get(i)::accepts));
    }

    private record Column(int least, int most, List<String> names) {
        boolean accepts(String range) {
            Matcher parts = RANGE.matcher(range);
            if (!parts.matches()) {
                return false;
            }
            int from = parts.group(1) == null ? least : value(parts.group(1));
            int to = parts.group(2) == null ? from : value(parts.group(2));
            return least <= from && from <= to && to <= most;
        }

        private int value(String text) {
            return text.matches("\\d{1,9}")
                    ? Integer.parseInt(text)
                    : names.contains(text) ? least + names.indexOf(text) : -1;
        }
    }
}
