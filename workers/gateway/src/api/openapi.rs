//! Routes that describe themselves. OpenAPI 3.1 takes the types' JSON Schemas as they are.

use axum::Router;
use axum::handler::Handler;
use axum::routing::{self, MethodRouter};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use crate::problem::{MEDIA_TYPE, Problem};

const BASE: &str = "/api/v1";

type SchemaOf = Box<dyn Fn(&mut SchemaGenerator) -> Schema>;

pub struct Operation {
    method: &'static str,
    path: &'static str,
    route: MethodRouter,
    described: Value,
    parameters: Vec<Value>,
    /// Each with the keys of `described` that it goes under.
    schemas: Vec<(Vec<String>, SchemaOf)>,
}

pub struct Api {
    routes: Router,
    paths: Value,
    types: SchemaGenerator,
}

impl Operation {
    pub fn get<T: 'static>(
        path: &'static str,
        id: &str,
        summary: &str,
        handler: impl Handler<T, ()>,
    ) -> Self {
        Self::new("get", path, id, summary, routing::get(handler))
    }

    pub fn post<T: 'static>(
        path: &'static str,
        id: &str,
        summary: &str,
        handler: impl Handler<T, ()>,
    ) -> Self {
        Self::new("post", path, id, summary, routing::post(handler))
    }

    pub fn put<T: 'static>(
        path: &'static str,
        id: &str,
        summary: &str,
        handler: impl Handler<T, ()>,
    ) -> Self {
        Self::new("put", path, id, summary, routing::put(handler))
    }

    pub fn delete<T: 'static>(
        path: &'static str,
        id: &str,
        summary: &str,
        handler: impl Handler<T, ()>,
    ) -> Self {
        let mut operation = Self::new("delete", path, id, summary, routing::delete(handler));
        operation.described["responses"]["204"] = json!({"description": "It is done"});
        operation
    }

    fn new(
        method: &'static str,
        path: &'static str,
        id: &str,
        summary: &str,
        route: MethodRouter,
    ) -> Self {
        let names = path.split('/').filter_map(|part| {
            Some(part.strip_prefix('{')?.strip_suffix('}')?.trim_start_matches('*'))
        });
        let parameters = names.map(|name| json!({"name": name, "in": "path", "required": true, "schema": {"type": "string", "minLength": 1}}));
        let problem = json!({"$ref": "#/components/responses/Problem"});
        let described = json!({"operationId": id, "summary": summary, "responses": {"4XX": problem, "5XX": problem}});
        Self {
            method,
            path,
            route,
            described,
            parameters: parameters.collect(),
            schemas: Vec::new(),
        }
    }

    pub fn header(mut self, name: &str, description: &str, pattern: &str) -> Self {
        self.parameters.push(json!({"name": name, "in": "header", "description": description, "schema": {"type": "string", "pattern": pattern}}));
        self
    }

    /// A parameter for each of its fields.
    pub fn query<T: JsonSchema>(mut self) -> Self {
        let inline = SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true);
        let whole = inline.into_generator().into_root_schema_for::<T>().to_value();
        for (name, mut schema) in whole["properties"].as_object().cloned().unwrap_or_default() {
            // A query has no null: a parameter is left out.
            for key in ["type", "enum"] {
                schema
                    .get_mut(key)
                    .and_then(Value::as_array_mut)
                    .into_iter()
                    .for_each(|it| it.retain(|it| !it.is_null() && it != "null"));
            }
            let required =
                whole["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
            self.parameters
                .push(json!({"name": name, "in": "query", "required": required, "schema": schema}));
        }
        self
    }

    pub fn takes<T: JsonSchema + 'static>(self) -> Self {
        self.takes_schema(SchemaGenerator::subschema_for::<T>)
    }

    pub fn takes_schema(
        mut self,
        schema: impl Fn(&mut SchemaGenerator) -> Schema + 'static,
    ) -> Self {
        self.described["requestBody"] = json!({"required": true});
        self.json(&["requestBody"], Box::new(schema))
    }

    pub fn takes_bytes(mut self) -> Self {
        self.described["requestBody"] = json!({"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}});
        self
    }

    pub fn gives<T: JsonSchema + 'static>(mut self, status: u16, description: &str) -> Self {
        let status = status.to_string();
        self.described["responses"][&status] = json!({"description": description});
        self.json(&["responses", &status], Box::new(SchemaGenerator::subschema_for::<T>))
    }

    pub fn gives_raw(mut self, media_type: &str, description: &str) -> Self {
        self.described["responses"]["200"] =
            json!({"description": description, "content": {media_type: {}}});
        self
    }

    fn json(mut self, under: &[&str], schema: SchemaOf) -> Self {
        let keys = under
            .iter()
            .chain(&["content", "application/json", "schema"])
            .map(|key| key.to_string());
        self.schemas.push((keys.collect(), schema));
        self
    }
}

impl Default for Api {
    fn default() -> Self {
        let settings = SchemaSettings::draft2020_12()
            .with(|it| it.definitions_path = "/components/schemas".into());
        Self { routes: Router::new(), paths: Map::new().into(), types: settings.into_generator() }
    }
}

impl Api {
    pub fn add(
        &mut self,
        Operation { method, path, route, mut described, parameters, schemas }: Operation,
    ) {
        for (keys, schema) in schemas {
            *keys.iter().fold(&mut described, |value, key| &mut value[key]) =
                schema(&mut self.types).to_value();
        }
        described["parameters"] = parameters.into();
        let path = format!("{BASE}{path}");
        self.paths[path.replace('*', "")][method] = described;
        self.routes = std::mem::take(&mut self.routes).route(&path, route);
    }

    pub fn finish(mut self) -> (Router, Value) {
        let problem = json!({"description": "The cause and the remedy", "content": {MEDIA_TYPE: {"schema": self.types.subschema_for::<Problem>()}}});
        let document = json!({
            "openapi": "3.1.0",
            "info": {"title": "Briefwire", "version": env!("CARGO_PKG_VERSION"), "description": "It needs a token, unless it was started with --auth none."},
            "security": [{"token": []}],
            "paths": self.paths,
            "components": {
                "schemas": self.types.take_definitions(true),
                "responses": {"Problem": problem},
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            },
        });
        (self.routes, document)
    }
}
