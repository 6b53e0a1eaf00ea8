package io.jenkins.plugins.gitopsapply.jenkins.reference;

import hudson.model.Descriptor;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import jenkins.util.xml.XMLUtils;
import org.kohsuke.stapler.lang.Klass;
import org.springframework.beans.BeanWrapperImpl;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/**
 * An entry of a form.
 *
 * @param view the Jelly file that has it, without its ending
 * @param placeholder what an empty field shows: a default that the step itself does not store
 */
record FormField(String name, String view, String placeholder) {
    static final String MAIN_VIEW = "config";

    /** In the form's order. */
    static List<FormField> of(Descriptor<?> form) throws IOException, SAXException, ClassNotFoundException {
        return read(form, form.clazz, MAIN_VIEW);
    }

    static URL source(Class<?> owner, String view) {
        return Stream.<Class<?>>iterate(owner, Objects::nonNull, Class::getSuperclass)
                .map(type -> Klass.java(type).getResource(view + ".jelly"))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
    }

    private static List<FormField> read(Descriptor<?> form, Class<?> owner, String view)
            throws IOException, SAXException, ClassNotFoundException {
        NodeList elements;
        try (InputStream xml = source(owner, view).openStream()) {
            elements = XMLUtils.parse(xml).getElementsByTagName("*");
        }
        var fields = new ArrayList<FormField>();
        for (int i = 0; i < elements.getLength(); i++) {
            var element = (Element) elements.item(i);
            String field = element.getAttribute("field");
            if (element.getTagName().equals("st:include")) {
                String named = element.getAttribute("class");
                Class<?> next = named.isEmpty() || named.startsWith("$") ? form.clazz : Class.forName(named);
                fields.addAll(read(form, next, element.getAttribute("page").replace(".jelly", "")));
            } else if (element.getTagName().equals("j:forEach")) {
                DeployOption.labels().keySet().forEach(option -> fields.add(new FormField(option, view, "")));
            } else if (element.getTagName().equals("f:entry") && field.matches("\\w+")) {
                fields.add(new FormField(field, view, placeholder(form, element)));
            }
        }
        return fields;
    }

    private static String placeholder(Descriptor<?> form, Element entry) {
        var box = (Element) entry.getElementsByTagName("f:textbox").item(0);
        String text = box == null ? "" : box.getAttribute("placeholder");
        String property = text.replaceFirst("^\\$\\{descriptor\\.(\\w+)}$", "$1");
        return property.equals(text) ? text : String.valueOf(new BeanWrapperImpl(form).getPropertyValue(property));
    }
}
