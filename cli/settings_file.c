#include "cli/settings_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "cli/invocation.h"

static bool take_value(struct invocation *invocation, const cJSON *value, struct text_list *values,
                       struct error *error)
{
    if (cJSON_IsString(value)) {
        text_list_add(values, invocation_keep(invocation, value->valuestring));
        return true;
    }
    if (!cJSON_IsNumber(value) && !cJSON_IsBool(value))
        return FAIL(error, ERROR_INPUT, "give one text, number, true or false");
    char *text = cJSON_IsNumber(value) ? memory_printf("%.15g", value->valuedouble)
                                       : memory_printf("%s", cJSON_IsTrue(value) ? "true" : "false");
    text_list_add(values, invocation_keep(invocation, text));
    free(text);
    return true;
}

/* An array, or a single value. */
static bool take_list(struct invocation *invocation, const cJSON *list, struct text_list *values,
                      struct error *error)
{
    if (!cJSON_IsArray(list))
        return take_value(invocation, list, values, error);
    for (const cJSON *item = list->child; item; item = item->next) {
        if (!take_value(invocation, item, values, error))
            return false;
    }
    return true;
}

/* Keys are also taken as flags are typed ("--mode"), and as JSON keys often are ("motion_blur"). */
static struct bound_option *find_key(const struct invocation *invocation, const char *key, bool *is_negated,
                                     struct error *error)
{
    char *name = memory_printf("%s", key + strspn(key, "-"));
    for (char *underscore = name; (underscore = strchr(underscore, '_'));)
        *underscore = '-';
    struct bound_option *bound = invocation_find(invocation, name, "", is_negated, error);
    free(name);
    return bound;
}

static bool take_option(struct invocation *invocation, const cJSON *item, struct error *error)
{
    bool is_negated;
    struct bound_option *bound = find_key(invocation, item->string, &is_negated, error);
    if (!bound)
        return false;
    const struct option *option = bound->option;
    if (option->transient)
        return FAIL(error, ERROR_INPUT, "give --%s on the command line, not in a settings file",
                    option->name);
    if (bound->from_file.count)
        return FAIL(error, ERROR_INPUT, "%s is set twice", option->name);
    if (cJSON_IsNull(item))
        return true;
    if (is_negated && !cJSON_IsBool(item))
        return FAIL(error, ERROR_INPUT, "%s: give true or false", item->string);
    if (is_negated)
        text_list_add(&bound->from_file, cJSON_IsTrue(item) ? "false" : "true");
    else if (option->type == &OPTION_TYPE_LIST ? !take_list(invocation, item, &bound->from_file, error)
                                               : !take_value(invocation, item, &bound->from_file, error))
        return FAIL_WITHIN(error, "%s", item->string);
    return true;
}

static bool take_settings(struct invocation *invocation, const cJSON *settings, struct error *error)
{
    const char *operands_key = invocation->command->operands_key;
    bool has_operands = invocation->operands.count > 0;
    for (const cJSON *item = settings->child; item; item = item->next) {
        if (strcmp(item->string, "version") == 0)
            continue;
        if (!operands_key || strcmp(item->string, operands_key) != 0) {
            if (!take_option(invocation, item, error))
                return false;
        } else if (!has_operands && !take_list(invocation, item, &invocation->operands, error)) {
            return FAIL_WITHIN(error, "%s", operands_key);
        }
    }
    return true;
}

/* Like any value, it may be in quotes or left out. */
static bool has_known_version(const cJSON *root)
{
    const cJSON *version = cJSON_GetObjectItemCaseSensitive(root, "version");
    if (!version)
        return true;
    return (cJSON_IsString(version) ? strtod(version->valuestring, NULL) : cJSON_GetNumberValue(version)) ==
           SETTINGS_FILE_VERSION;
}

static bool take_file(struct invocation *invocation, const cJSON *root, struct error *error)
{
    if (!cJSON_IsObject(root))
        return FAIL(error, ERROR_INPUT, "expected an object, such as {\"version\": 1, \"threads\": 4}");
    if (!has_known_version(root))
        return FAIL(error, ERROR_INPUT, "taa %s reads only settings whose \"version\" is %d", TAA_VERSION,
                    SETTINGS_FILE_VERSION);

    const cJSON *settings = cJSON_GetObjectItemCaseSensitive(root, "settings");
    const char *command = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(root, "command"));
    if (!command || !cJSON_IsObject(settings))
        return take_settings(invocation, root, error);
    if (strcmp(command, invocation->command->name) != 0)
        return FAIL(error, ERROR_INPUT, "this is a report of taa %s, not of taa %s", command,
                    invocation->command->name);
    return take_settings(invocation, settings, error);
}

bool settings_file_read(struct invocation *invocation, struct error *error)
{
    const char *path = invocation->common.settings_file;
    cJSON *root = json_load(path, JSON_VALUE_LIMIT, error);
    if (!root)
        return false;
    bool ok = take_file(invocation, root, error);
    cJSON_Delete(root);
    return ok || FAIL_WITHIN(error, "%s", path);
}

static cJSON *describe_list(struct text_list list)
{
    cJSON *array = cJSON_CreateArray();
    for (int i = 0; i < list.count; i++)
        cJSON_AddItemToArray(array, json_text(list.items[i]));
    return array;
}

/* NULL for an option that is not set. */
static cJSON *describe_value(const struct bound_option *bound)
{
    const struct option_type *type = bound->option->type;
    if (type == &OPTION_TYPE_LIST) {
        const struct text_list *list = bound->field;
        return list->count ? describe_list(*list) : NULL;
    }
    char *text = type->print(bound->option, bound->field);
    if (!text)
        return NULL;
    bool is_literal = type == &OPTION_TYPE_BOOL || type == &OPTION_TYPE_INT || type == &OPTION_TYPE_FLOAT;
    cJSON *value = is_literal ? cJSON_Parse(text) : json_text(text);
    free(text);
    return value;
}

cJSON *settings_file_describe(const struct invocation *invocation)
{
    cJSON *settings = cJSON_CreateObject();
    if (invocation->command->operands_key)
        cJSON_AddItemToObject(settings, invocation->command->operands_key,
                              describe_list(invocation->operands));
    for (int i = 0; i < invocation->option_count; i++) {
        const struct bound_option *bound = &invocation->options[i];
        if (bound->option->transient || invocation_lacks(invocation, bound->option))
            continue;
        cJSON *value = describe_value(bound);
        if (value)
            cJSON_AddItemToObject(settings, bound->option->name, value);
    }
    return settings;
}
